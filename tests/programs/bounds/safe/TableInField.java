// The field always holds an array of six, so the read cannot fail.
// policy: secret TableInField.secret; entry TableInField.run; sink Out.put; flows faults;
public class TableInField {
    static int secret;
    private static final int[] TABLE = new int[6];

    public static void run(int input) {
        secret = TABLE[secret & 5];
        Out.put(input);
    }
}
