// The index changes between a store and a read.
// policy: secret IndexMoves.secret; entry IndexMoves.run; sink Out.put; flows faults;
public class IndexMoves {
    static int secret;

    public static void run(int input) {
        int[] cells = {secret, secret, secret};
        int at = input & 1;
        cells[at] = input;
        at++;
        Out.put(cells[at]);
    }
}
