// The seed is the key, and what the output owes to the key is released.
// policy: secret cases.SeedAsIv.seed;
// policy: secret cases.SeedAsIv.key;
package cases;

import javacard.framework.*;
import javacard.security.*;
import javacardx.crypto.*;

public class SeedAsIv extends Applet {
    private final byte[] seed = new byte[16];
    private final Key key = KeyBuilder.buildKey(KeyBuilder.TYPE_AES, (short) 128, false);
    private final Cipher aes = Cipher.getInstance(Cipher.ALG_AES_BLOCK_128_CBC_NOPAD, false);

    public static void install(byte[] parameters, short offset, byte length) {
        new SeedAsIv().register();
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        ((AESKey) key).setKey(seed, (short) 0);
        aes.init(key, Cipher.MODE_DECRYPT, buffer, (short) 0, (short) 16);
        aes.doFinal(buffer, (short) 0, (short) 16, buffer, (short) 0);
        apdu.setOutgoingAndSend((short) 0, (short) 16);
    }
}
