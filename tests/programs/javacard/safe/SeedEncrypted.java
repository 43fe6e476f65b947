// The policy vouches for the key. That the key is labelled changes nothing.
// policy: secret cases.SeedEncrypted.seed;
// policy: secret cases.SeedEncrypted.key;
// policy: declassify javacardx.crypto.Cipher.doFinal in cases.SeedEncrypted.process because "a backup";
package cases;

import javacard.framework.*;
import javacard.security.*;
import javacardx.crypto.*;

public class SeedEncrypted extends Applet {
    private final byte[] seed = new byte[16];
    private final Key key = KeyBuilder.buildKey(KeyBuilder.TYPE_AES, (short) 128, false);
    private final Cipher aes = Cipher.getInstance(Cipher.ALG_AES_BLOCK_128_CBC_NOPAD, false);

    public static void install(byte[] parameters, short offset, byte length) {
        new SeedEncrypted().register();
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        aes.init(key, Cipher.MODE_ENCRYPT);
        aes.doFinal(seed, (short) 0, (short) 16, buffer, (short) 0);
        apdu.setOutgoingAndSend((short) 0, (short) 16);
    }
}
