// The mask keeps the index inside the table, so the read cannot fail.
// policy: secret MaskFitsTable.secret; entry MaskFitsTable.run; sink Out.put; flows faults;
public class MaskFitsTable {
    static int secret;

    public static void run(int input) {
        int[] table = new int[8];
        secret = table[secret & 7];
        Out.put(input);
    }
}
