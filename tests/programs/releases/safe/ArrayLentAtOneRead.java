// One read of a secret array is released, and a reply buffer keeps the reference.
// policy: secret ArrayLentAtOneRead.secret; entry ArrayLentAtOneRead.run; sink Out.put;
// policy: secret ArrayLentAtOneRead.record; declassify read ArrayLentAtOneRead.record in ArrayLentAtOneRead.run at 1 because "sent";
public class ArrayLentAtOneRead {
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
        reply.lend(record);
        reply.send();
        secret += record[1];
    }
}
