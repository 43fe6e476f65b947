// The work array is wiped however the command ends.
package cases;

import javacard.framework.*;
import javacard.security.*;
import javacardx.crypto.Cipher;

public class WipedInFinally extends Applet {
    private final AESKey key =
            (AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, KeyBuilder.LENGTH_AES_128, false);
    private final AESKey copy =
            (AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, KeyBuilder.LENGTH_AES_128, false);
    private final Cipher cipher = Cipher.getInstance(Cipher.ALG_AES_BLOCK_128_ECB_NOPAD, false);
    private final byte[] work =
            JCSystem.makeTransientByteArray((short) 32, JCSystem.CLEAR_ON_DESELECT);

    public static void install(byte[] parameters, short offset, byte length) {
        new WipedInFinally().register();
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        try {
            key.getKey(work, (short) 0);
            copy.setKey(work, (short) 0);
            cipher.init(copy, Cipher.MODE_ENCRYPT);
        } finally {
            Util.arrayFillNonAtomic(work, (short) 0, (short) 32, (byte) 0);
        }
    }
}
