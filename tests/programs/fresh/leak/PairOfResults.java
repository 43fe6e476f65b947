// One array holds a secret and a public number.
// policy: secret PairOfResults.secret; entry PairOfResults.run; sink Out.put; flows faults;
public class PairOfResults {
    static int secret;

    public static void run(int input) {
        int[] pair = {input, secret};
        Out.put(pair[1]);
    }
}
