// The entry hands out an object that gives nothing secret.
// policy: secret HandsOutObject.secret; entry HandsOutObject.run; sink Out.put;
// runs: never (only the caller of the entry can make the call)
public class HandsOutObject {
    static int secret;

    public static Token run(int input) {
        return new Token();
    }

    public static class Token {
        public int value() {
            return 7;
        }
    }
}
