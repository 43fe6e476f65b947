// The class that was made picks the method that gets the secret.
public class OneCallee {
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
        port.take(secret);
    }
}
