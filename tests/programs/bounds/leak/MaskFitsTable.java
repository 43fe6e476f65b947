// The mask lets the index past the table, so the secret decides whether the read fails.
// policy: secret MaskFitsTable.secret; entry MaskFitsTable.run; sink Out.put; flows faults;
public class MaskFitsTable {
    static int secret;

    public static void run(int input) {
        int[] table = new int[8];
        secret = table[secret & 15]; // LEAK
        Out.put(input);
    }
}
