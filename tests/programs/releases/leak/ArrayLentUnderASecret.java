// Which array is lent is not released.
// policy: secret ArrayLentUnderASecret.secret; entry ArrayLentUnderASecret.run; sink Out.put;
// policy: secret ArrayLentUnderASecret.record; declassify read ArrayLentUnderASecret.record in ArrayLentUnderASecret.run because "sent";
public class ArrayLentUnderASecret {
    static int secret;

    static class Reply {
        private final Object[] kept = new Object[1];

        void lend(byte[] data) {
            kept[0] = data;
        }

        void send() {
            Out.put(((byte[]) kept[0])[0]);
        }
    }

    static final Reply reply = new Reply();
    static final byte[] record = new byte[4];

    public static void run(int input) {
        reply.lend(secret > 0 ? record : new byte[] {1});
        reply.send();
    }
}
