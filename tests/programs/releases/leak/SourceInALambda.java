// `in` takes in the lambdas that are written in the method.
// policy: secret SourceInALambda.secret; entry SourceInALambda.run; sink Out.put;
// policy: source SourceInALambda.sensor in SourceInALambda.run;
// runs: same (the source gives a constant)
public class SourceInALambda {
    static int secret;

    interface Bit {
        int get();
    }

    static int sensor() {
        return 7;
    }

    public static void run(int input) {
        Bit bit = () -> {
            return sensor();
        };
        Out.put(bit.get());
    }
}
