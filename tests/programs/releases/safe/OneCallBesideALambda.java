// A call in a lambda is in another method: it is neither counted nor released.
// policy: secret OneCallBesideALambda.secret; entry OneCallBesideALambda.run; sink Out.put;
// policy: declassify OneCallBesideALambda.parity in OneCallBesideALambda.run at 1 because "one bit";
// runs: differ (one bit is released)
public class OneCallBesideALambda {
    static int secret;

    interface Bit {
        int get();
    }

    static int parity(int value) {
        return value & 1;
    }

    public static void run(int input) {
        Bit bit = () -> parity(input);
        Out.put(bit.get());
        Out.put(parity(secret));
    }
}
