// A call through a subclass counts, and a call of an override does not.
// policy: secret OneCallOfAnInheritedMethod.secret; entry OneCallOfAnInheritedMethod.run; sink Out.put;
// policy: declassify OneCallOfAnInheritedMethod.Base.parity in OneCallOfAnInheritedMethod.run at 2 because "one bit";
// runs: differ (one bit is released)
public class OneCallOfAnInheritedMethod {
    static int secret;

    static class Base {
        int parity(int value) {
            return value & 1;
        }
    }

    static class Heir extends Base {}

    static class Other extends Base {
        int parity(int value) {
            return value;
        }
    }

    public static void run(int input) {
        Out.put(new Other().parity(input));
        Out.put(new Heir().parity(input));
        Out.put(new Heir().parity(secret));
    }
}
