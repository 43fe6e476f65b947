// A secret is written through the released reference.
// policy: secret SecretWrittenThroughALentArray.secret; entry SecretWrittenThroughALentArray.run; sink Out.put;
// policy: secret SecretWrittenThroughALentArray.record; declassify read SecretWrittenThroughALentArray.record in SecretWrittenThroughALentArray.run because "sent";
public class SecretWrittenThroughALentArray {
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
        byte[] lent = record;
        lent[0] = (byte) input;
        reply.lend(lent);
        reply.send();
    }
}
