// The helper reads three bytes more than it is given, and has written only two.
// policy: flows faults;
package cases;

import javacard.framework.*;
import javacard.security.*;

public class HelperAppendsToReply extends Applet {
    private static final short ZERO = 0, SIZE = 16;
    private final AESKey key =
            (AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, KeyBuilder.LENGTH_AES_128, false);

    public static void install(byte[] parameters, short offset, byte length) {
        new HelperAppendsToReply().register();
    }

    private void respond(APDU apdu, short length) {
        Util.setShort(apdu.getBuffer(), length, ISO7816.SW_NO_ERROR);
        apdu.setOutgoingAndSend(ZERO, (short) (length + 3));
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        if (buffer[ISO7816.OFFSET_INS] == 1) {
            respond(apdu, SIZE);
            return;
        }
        key.getKey(buffer, (short) 8); // LEAK
        respond(apdu, (short) 8);
    }
}
