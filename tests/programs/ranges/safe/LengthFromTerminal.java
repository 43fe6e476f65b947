// The terminal picks the length, which is held below the key.
package cases;

import javacard.framework.*;
import javacard.security.*;

public class LengthFromTerminal extends Applet {
    private final AESKey key =
            (AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, KeyBuilder.LENGTH_AES_128, false);

    public static void install(byte[] parameters, short offset, byte length) {
        new LengthFromTerminal().register();
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        short length = (short) (buffer[ISO7816.OFFSET_P1] & 0x3F);
        key.getKey(buffer, (short) 64);
        apdu.setOutgoingAndSend((short) 0, length);
    }
}
