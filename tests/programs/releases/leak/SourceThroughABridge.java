// The call has the erased parameter type, and reaches the source through a bridge.
// policy: secret SourceThroughABridge.secret; entry SourceThroughABridge.run; sink Out.put;
// policy: source SourceThroughABridge.Sensor.read(String) in SourceThroughABridge.run;
// runs: same (the source gives a constant)
public class SourceThroughABridge {
    static int secret;

    interface Reader<T> {
        int read(T channel);
    }

    static class Sensor implements Reader<String> {
        public int read(String channel) {
            return 7;
        }
    }

    public static void run(int input) {
        Reader<String> reader = new Sensor();
        int value = reader.read("a");
        new Sensor().read("b");
        Out.put(value); // LEAK
    }
}
