// The field holds an array of three, so the secret decides whether the read fails.
// policy: secret TableInField.secret; entry TableInField.run; sink Out.put; flows faults;
public class TableInField {
    static int secret;
    private static final int[] TABLE = new int[3];

    public static void run(int input) {
        secret = TABLE[secret & 3]; // LEAK
        Out.put(input);
    }
}
