// The second time round, the variable holds another object.
public class ClassRoundLoop {
    static int secret;

    interface Port {
        void take(int value);
    }

    static class Mute implements Port {
        public void take(int value) {}
    }

    static class Loud extends Mute {
        public void take(int value) {
            Out.put(value);
        }
    }

    public static void run(int input) {
        Port port = new Mute();
        for (int i = 0; i < 2; i++) {
            port.take(secret);
            port = new Loud();
        }
    }
}
