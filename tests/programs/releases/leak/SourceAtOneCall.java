// The method is a source only at its second call.
// policy: secret SourceAtOneCall.secret; entry SourceAtOneCall.run; sink Out.put;
// policy: source SourceAtOneCall.sensor in SourceAtOneCall.run at 2;
// runs: same (the source gives a constant)
public class SourceAtOneCall {
    static int secret;

    static int sensor() {
        return 7;
    }

    public static void run(int input) {
        int first = sensor();
        int second = sensor();
        int third = sensor();
        Out.put(second); // LEAK
    }
}
