// The released call is in a loop, and how often that runs is not released.
// policy: secret OneCallInALoop.secret; entry OneCallInALoop.run; sink Out.put;
// policy: declassify OneCallInALoop.parity in OneCallInALoop.run at 2 because "one bit";
// runs: differ (one bit is released)
public class OneCallInALoop {
    static int secret;

    static int parity(int value) {
        return value & 1;
    }

    public static void run(int input) {
        Out.put(parity(input));
        for (int i = 0; i < (input & 3); i++) {
            Out.put(parity(secret));
        }
    }
}
