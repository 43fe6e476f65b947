// What the entry gives a listener gives the secret to whoever asks.
// policy: secret HandsOutToListener.secret; entry HandsOutToListener.run; sink Out.put;
// runs: never (only the caller of the entry can make the call)
public class HandsOutToListener {
    static int secret;

    public interface Listener {
        void on(Token token);
    }

    public static void run(Listener listener) {
        listener.on(new Token());
    }

    public static class Token {
        public int value() {
            return secret; // LEAK
        }
    }
}
