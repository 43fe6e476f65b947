// Only a secret field can be released where it is read. This array is filled after it is lent.
// policy: secret ReadOfAPublicField.secret; entry ReadOfAPublicField.run; sink Out.put;
// policy: declassify read ReadOfAPublicField.Holder.data in ReadOfAPublicField.lend because "sent";
public class ReadOfAPublicField {
    static int secret;

    static class Holder {
        final byte[] data = new byte[2];
    }

    static byte[] reply;

    static void lend(Holder holder) {
        reply = holder.data;
    }

    public static void run(int input) {
        Holder holder = new Holder();
        lend(holder);
        holder.data[0] = (byte) secret; // LEAK
        Out.put(reply[0]);
    }
}
