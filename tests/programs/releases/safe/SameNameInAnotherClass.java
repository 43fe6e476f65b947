// `at` does not count a method of the same name in another class.
// policy: secret SameNameInAnotherClass.secret; entry SameNameInAnotherClass.run; sink Out.put;
// policy: declassify SameNameInAnotherClass.parity in SameNameInAnotherClass.run at 1 because "one bit";
// runs: differ (one bit is released)
public class SameNameInAnotherClass {
    static int secret;

    static class Other {
        static int parity(int value) {
            return value & 1;
        }
    }

    static int parity(int value) {
        return value & 1;
    }

    public static void run(int input) {
        Out.put(Other.parity(input));
        Out.put(parity(secret));
    }
}
