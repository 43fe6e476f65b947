// Two lambdas from one call site write to different arrays.
public class OneSiteTwoTargets {
    static int secret;

    interface Getter {
        int get();
    }

    public static void run(int input) {
        int[][] cells = new int[2][1];
        Getter first = null, second = null;
        for (int i = 0; i < 2; i++) {
            int[] own = cells[i];
            Getter made = () -> own[0] = 1;
            if (i == 0) first = made;
            else second = made;
        }
        (input > 0 ? first : second).get();
        Out.put(cells[0][0]);
    }
}
