// Six holes meet at a branch, and all start at or after the same offset.
package cases;

import javacard.framework.*;
import javacard.security.*;

public class ManyHolesPastOffset extends Applet {
    private final AESKey key =
            (AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, KeyBuilder.LENGTH_AES_128, false);

    public static void install(byte[] parameters, short offset, byte length) {
        new ManyHolesPastOffset().register();
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        short at = (short) (5 + (buffer[ISO7816.OFFSET_P1] & 7));
        key.getKey(buffer, at);
        key.getKey(buffer, (short) (at + 17));
        key.getKey(buffer, (short) (at + 34));
        key.getKey(buffer, (short) (at + 51));
        key.getKey(buffer, (short) (at + 68));
        key.getKey(buffer, (short) (at + 85));
        if (buffer[ISO7816.OFFSET_P2] == 1) {
            buffer[0] = 1;
        }
        Util.arrayFillNonAtomic(buffer, at, (short) 16, (byte) 0);
        apdu.setOutgoingAndSend((short) 0, (short) (at + 16));
    }
}
