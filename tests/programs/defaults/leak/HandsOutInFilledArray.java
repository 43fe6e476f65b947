// What the entry puts in an array gives the secret to whoever asks.
// policy: secret HandsOutInFilledArray.secret; entry HandsOutInFilledArray.run; sink Out.put;
// runs: never (only the caller of the entry can make the call)
public class HandsOutInFilledArray {
    static int secret;

    public static void run(Token[] tokens) {
        tokens[0] = new Token();
    }

    public static class Token {
        public int value() {
            return secret; // LEAK
        }
    }
}
