// `in` takes in the lambdas that are written in the method.
// policy: secret SourceInALambda.secret; entry SourceInALambda.run; sink Out.put;
// policy: source SourceInALambda.sensor in SourceInALambda.run;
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
            secret = sensor();
            return 0;
        };
        Out.put(bit.get());
    }
}
