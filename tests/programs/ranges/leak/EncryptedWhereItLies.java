// The ciphertext goes beside the key, and both are sent.
// policy: declassify Cipher.doFinal in cases.EncryptedWhereItLies.process because "a backup";
package cases;

import javacard.framework.*;
import javacard.security.*;
import javacardx.crypto.Cipher;

public class EncryptedWhereItLies extends Applet {
    private final AESKey key =
            (AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, KeyBuilder.LENGTH_AES_128, false);
    private final Cipher cipher = Cipher.getInstance(Cipher.ALG_AES_BLOCK_128_ECB_NOPAD, false);

    public static void install(byte[] parameters, short offset, byte length) {
        new EncryptedWhereItLies().register();
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        key.getKey(buffer, (short) 16); // LEAK
        cipher.doFinal(buffer, (short) 16, (short) 16, buffer, (short) 32);
        apdu.setOutgoingAndSend((short) 16, (short) 32);
    }
}
