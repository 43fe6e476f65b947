// What is drawn before the key is set is the key.
package cases;

import javacard.framework.*;
import javacard.security.*;

public class DrawnAfterSetter extends Applet {
    private final AESKey key =
            (AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, KeyBuilder.LENGTH_AES_128, false);
    private final RandomData random = RandomData.getInstance(RandomData.ALG_SECURE_RANDOM);

    public static void install(byte[] parameters, short offset, byte length) {
        new DrawnAfterSetter().register();
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        random.generateData(buffer, (short) 5, (short) 16); // LEAK
        key.setKey(buffer, (short) 5);
        apdu.setOutgoingAndSend((short) 5, (short) 16);
    }
}
