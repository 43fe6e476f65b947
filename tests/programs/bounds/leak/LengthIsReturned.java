// The result is the length of a new array that is filled under a secret condition.
// policy: secret LengthIsReturned.secret; entry LengthIsReturned.run; sink Out.put; flows implicit;
public class LengthIsReturned {
    static int secret;
    public static int run(int x) {
        int y = 0;
        if (secret > 0) {
            y = (new int[] {0, 1}).length; // LEAK
        }
        return y;
    }
}
