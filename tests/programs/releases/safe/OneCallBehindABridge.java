// The bridge that javac adds to the caller is not an overload of it.
// policy: secret OneCallBehindABridge.secret; entry OneCallBehindABridge.run; sink Out.put;
// policy: declassify OneCallBehindABridge.parity in OneCallBehindABridge.Reader.get at 1 because "one bit";
// runs: differ (one bit is released)
public class OneCallBehindABridge {
    static int secret;

    interface Giver<T> {
        T get();
    }

    static class Reader implements Giver<Integer> {
        public Integer get() {
            return parity(secret) + 2 * parity(1);
        }
    }

    static int parity(int value) {
        return value & 1;
    }

    public static void run(int input) {
        Giver<Integer> giver = new Reader();
        Out.put(giver.get());
    }
}
