// The class that was made inherits its method.
public class InheritedCallee {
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

    static class Heir extends Loud {}

    public static void run(int input) {
        Port port = new Heir();
        port.take(secret);
    }
}
