// A nonce and a key are drawn side by side, and only the nonce is sent.
package cases;

import javacard.framework.*;
import javacard.security.*;

public class DrawnBesideNonce extends Applet {
    private final AESKey key =
            (AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, KeyBuilder.LENGTH_AES_128, false);
    private final RandomData random = RandomData.getInstance(RandomData.ALG_SECURE_RANDOM);

    public static void install(byte[] parameters, short offset, byte length) {
        new DrawnBesideNonce().register();
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        random.generateData(buffer, (short) 0, (short) 8);
        random.generateData(buffer, (short) 8, (short) 16);
        key.setKey(buffer, (short) 8);
        apdu.setOutgoingAndSend((short) 0, (short) 8);
    }
}
