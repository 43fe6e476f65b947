// A key is decrypted in the buffer, and wiped before the reply.
package cases;

import javacard.framework.*;
import javacard.security.*;
import javacardx.crypto.Cipher;

public class UnwrappedInPlace extends Applet {
    private final AESKey key =
            (AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, KeyBuilder.LENGTH_AES_128, false);
    private final Cipher cipher = Cipher.getInstance(Cipher.ALG_AES_BLOCK_128_ECB_NOPAD, false);

    public static void install(byte[] parameters, short offset, byte length) {
        new UnwrappedInPlace().register();
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        apdu.setIncomingAndReceive();
        cipher.doFinal(buffer, (short) 5, (short) 16, buffer, (short) 5);
        key.setKey(buffer, (short) 5);
        Util.arrayFillNonAtomic(buffer, (short) 5, (short) 32, (byte) 0);
        apdu.setOutgoingAndSend((short) 0, (short) 21);
    }
}
