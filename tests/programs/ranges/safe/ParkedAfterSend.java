// The key is parked beyond the reply, before that is sent.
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
        key.getKey(buffer, (short) 32);
        apdu.setOutgoingAndSend((short) 0, (short) 16);
    }
}
