// What the entry gives a listener with an empty method gives the secret to whoever asks.
// policy: secret HandsOutToAdapter.secret; entry HandsOutToAdapter.run; sink Out.put;
// runs: never (only the caller of the entry can make the call)
public class HandsOutToAdapter {
    static int secret;

    public static class Listener {
        public void on(Token token) {}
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
