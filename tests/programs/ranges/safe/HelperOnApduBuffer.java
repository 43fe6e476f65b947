// One command gives the helper a key, and another gives it what it then sends.
package cases;

import javacard.framework.*;
import javacard.security.*;

public class HelperOnApduBuffer extends Applet {
    private final AESKey key =
            (AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, KeyBuilder.LENGTH_AES_128, false);

    public static void install(byte[] parameters, short offset, byte length) {
        new HelperOnApduBuffer().register();
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        if (buffer[ISO7816.OFFSET_INS] == 1) {
            key.getKey(buffer, (short) 64);
            negate(buffer, (short) 64, (short) 32);
        } else {
            negate(buffer, (short) 5, (short) 0);
        }
        apdu.setOutgoingAndSend((short) 0, (short) 16);
    }

    private static void negate(byte[] array, short from, short to) {
        for (short i = 0; i < 16; i++) {
            array[(short) (to + i)] = (byte) ~array[(short) (from + i)];
        }
    }
}
