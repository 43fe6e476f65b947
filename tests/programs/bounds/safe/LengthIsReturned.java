// The result is the length of a new array that is filled under a secret condition.
// policy: secret LengthIsReturned.secret; entry LengthIsReturned.run; sink Out.put; infer secrets; flows implicit;
public class LengthIsReturned {
    static int secret;
    public static int run(int x) {
        int[] b = new int[2];
        Out.put(b[0]);
        if (secret > 0) {
            b[0] = 0;
        }
        return b.length;
    }
}
