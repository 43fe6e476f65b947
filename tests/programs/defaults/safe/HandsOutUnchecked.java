// What the entry throws undeclared gives nothing secret.
// policy: secret HandsOutUnchecked.secret; entry HandsOutUnchecked.run; sink Out.put;
// runs: never (only the caller of the entry can make the call)
public class HandsOutUnchecked {
    static int secret;

    public static void run(int input) {
        throw new Token();
    }

    public static class Token extends RuntimeException {
        public int value() {
            return 7;
        }
    }
}
