// The entry hands out a lambda that gives nothing secret.
// policy: secret HandsOutLambda.secret; entry HandsOutLambda.run; sink Out.put;
// runs: never (only the caller of the entry can make the call)
import java.util.function.IntSupplier;

public class HandsOutLambda {
    static int secret;

    public static IntSupplier run(int input) {
        return () -> {
            return 7;
        };
    }
}
