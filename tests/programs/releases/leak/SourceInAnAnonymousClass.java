// The call is written in the method, and compiled into another class.
// policy: secret SourceInAnAnonymousClass.secret; entry SourceInAnAnonymousClass.run; sink Out.put;
// policy: source SourceInAnAnonymousClass.sensor in SourceInAnAnonymousClass.run;
// runs: same (the source gives a constant)
public class SourceInAnAnonymousClass {
    static int secret;

    private static int sensor() {
        return 7;
    }

    public static void run(int input) {
        sensor();
        new Object() {
            void show() {
                int value = sensor();
                Out.put(value); // LEAK
            }
        }.show();
    }
}
