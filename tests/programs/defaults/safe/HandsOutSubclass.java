// A subclass of what the entry returns gives nothing secret.
// policy: secret HandsOutSubclass.secret; entry HandsOutSubclass.run; sink Out.put;
// runs: never (only the caller of the entry can make the call)
public class HandsOutSubclass {
    static int secret;

    public static class Base {}

    public static Base run(int input) {
        return new Token();
    }

    public static class Token extends Base {
        public int value() {
            return 7;
        }
    }
}
