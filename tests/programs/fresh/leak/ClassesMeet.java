// Two ways give a variable its object.
public class ClassesMeet {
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
        Port port = input > 1 ? new Mute() : new Loud();
        port.take(secret);
    }
}
