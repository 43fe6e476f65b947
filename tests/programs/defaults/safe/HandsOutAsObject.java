// What the entry returns as an Object gives nothing secret.
// policy: secret HandsOutAsObject.secret; entry HandsOutAsObject.run; sink Out.put;
// runs: never (only the caller of the entry can make the call)
public class HandsOutAsObject {
    static int secret;

    public static Object run(int input) {
        return new Token();
    }

    public static class Token {
        public int value() {
            return 7;
        }
    }
}
