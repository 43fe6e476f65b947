// The second call starts inside the reply.
package cases;

import javacard.framework.*;
import javacard.security.*;

public class HelperWritesTwice extends Applet {
    private final AESKey key =
            (AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, KeyBuilder.LENGTH_AES_128, false);

    public static void install(byte[] parameters, short offset, byte length) {
        new HelperWritesTwice().register();
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        if (buffer[ISO7816.OFFSET_INS] == 1) {
            derive(buffer, (short) 16);
        } else {
            derive(buffer, (short) 15); // LEAK
        }
        apdu.setOutgoingAndSend((short) 0, (short) 16);
    }

    private void derive(byte[] array, short at) {
        key.getKey(array, at);
        array[at] ^= 90;
    }
}
