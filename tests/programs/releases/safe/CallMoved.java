// A call that is added before the released one takes its number.
// policy: secret CallMoved.secret; entry CallMoved.run; sink Out.put;
// policy: declassify CallMoved.parity in CallMoved.run at 1 because "one bit";
// runs: differ (one bit is released)
public class CallMoved {
    static int secret;

    static int parity(int value) {
        return value & 1;
    }

    public static void run(int input) {
        Out.put(parity(secret));
        Out.put(parity(input));
    }
}
