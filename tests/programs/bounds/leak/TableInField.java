// The field holds an array of five, so the secret decides whether the read fails.
// policy: secret TableInField.secret; entry TableInField.run; sink Out.put; flows faults;
public class TableInField {
    static int secret;
    private static final int[] TABLE = new int[5];

    public static void run(int input) {
        secret = TABLE[secret & 5]; // LEAK
        Out.put(input);
    }
}
