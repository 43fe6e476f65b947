// What the entry throws gives nothing secret.
// policy: secret HandsOutThrown.secret; entry HandsOutThrown.run; sink Out.put;
// runs: never (only the caller of the entry can make the call)
public class HandsOutThrown {
    static int secret;

    public static void run(int input) throws Exception {
        throw new Token();
    }

    public static class Token extends Exception {
        public int value() {
            return 7;
        }
    }
}
