// Two references from one call site are bound to objects of different classes.
public class OneSiteTwoReceivers {
    static int secret;

    interface Getter {
        int get();
    }

    static class Mute {
        int get() {
            return 0;
        }
    }

    static class Loud extends Mute {
        int get() {
            Out.put(1);
            return 0;
        }
    }

    public static void run(int input) {
        Getter first = null, second = null;
        for (int i = 0; i < 2; i++) {
            Getter made = (i == 0 ? new Mute() : new Loud())::get;
            if (i == 0) first = made;
            else second = made;
        }
        (secret > 0 ? first : second).get();
    }
}
