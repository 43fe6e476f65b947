// A release with `at` covers one call, and not the one beside it.
// policy: secret OneCallOfTwo.secret; entry OneCallOfTwo.run; sink Out.put;
// policy: declassify OneCallOfTwo.parity in OneCallOfTwo.run at 1 because "one bit";
// runs: differ (one bit is released)
public class OneCallOfTwo {
    static int secret;

    static int parity(int value) {
        return value & 1;
    }

    public static void run(int input) {
        Out.put(parity(secret));
        Out.put(parity(input));
    }
}
