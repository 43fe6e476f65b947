import javacard.framework.*;

/** The helper writes a header, which only depends on the secret, before it copies the secret. */
public class Framed extends Applet {
    final byte[] secret = new byte[8];
    short length;

    public static void install(byte[] data, short offset, byte length) {
        new Framed().register();
    }

    public void process(APDU apdu) {
        frame(length > 0, secret, apdu.getBuffer());
        apdu.setOutgoingAndSend((short) 0, (short) 2);
    }

    static void frame(boolean tagged, byte[] from, byte[] to) {
        if (tagged) to[0] = 1;
        to[1] = from[0]; // COPIES
    }
}
