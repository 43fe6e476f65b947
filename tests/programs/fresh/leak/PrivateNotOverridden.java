// A private method runs, though the class that was made has one of that name.
// release: 17
public class PrivateNotOverridden {
    static int secret;

    static class Base {
        private void take(int value) {
            Out.put(value);
        }
    }

    static class Mute extends Base {
        public void take(int value) {}
    }

    public static void run(int input) {
        Base base = new Mute();
        base.take(secret);
    }
}
