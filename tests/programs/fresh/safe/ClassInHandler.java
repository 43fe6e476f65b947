// A handler sees the object that was there when the fault came.
public class ClassInHandler {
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
        try {
            port = new Mute();
            input /= 0;
            port = new Mute();
        } catch (ArithmeticException e) {
            port.take(secret);
        }
    }
}
