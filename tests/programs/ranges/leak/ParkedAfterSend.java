// The key is put in the buffer once the reply has begun, and a card may transmit late.
package cases;

import javacard.framework.*;
import javacard.security.*;

public class ParkedAfterSend extends Applet {
    private final AESKey key =
            (AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, KeyBuilder.LENGTH_AES_128, false);

    public static void install(byte[] parameters, short offset, byte length) {
        new ParkedAfterSend().register();
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        apdu.setOutgoingAndSend((short) 0, (short) 16);
        key.getKey(buffer, (short) 0); // LEAK
    }
}
