// With no parameter types, `at` counts the calls of every overload together.
// policy: secret OneCallAmongOverloads.secret; entry OneCallAmongOverloads.run; sink Out.put;
// policy: declassify OneCallAmongOverloads.parity in OneCallAmongOverloads.run at 2 because "one bit";
// runs: differ (one bit is released)
public class OneCallAmongOverloads {
    static int secret;

    static int parity(int value) {
        return value & 1;
    }

    static int parity(long value) {
        return (int) value & 1;
    }

    public static void run(int input) {
        Out.put(parity(input));
        Out.put(parity((long) secret));
        Out.put(parity(input));
    }
}
