// The method is a source only where `read` calls it.
// policy: secret SourceInOneMethod.secret; entry SourceInOneMethod.run; sink Out.put;
// policy: source SourceInOneMethod.sensor in SourceInOneMethod.read;
// runs: same (the source gives a constant)
public class SourceInOneMethod {
    static int secret;

    static int sensor() {
        return 7;
    }

    static int read() {
        return sensor();
    }

    public static void run(int input) {
        secret = read();
        Out.put(read()); // LEAK
    }
}
