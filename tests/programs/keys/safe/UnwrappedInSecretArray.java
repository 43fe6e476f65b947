// The decryption is released, since its failure tells of the padding. The key still must not leave.
// policy: secret UnwrappedInSecretArray.work, UnwrappedInSecretArray.stored;
// policy: declassify javacardx.crypto.Cipher.doFinal because "it may fail on the padding";
import javacard.framework.*;
import javacard.security.*;
import javacardx.crypto.*;

public class UnwrappedInSecretArray extends Applet {
    private final byte[] work = JCSystem.makeTransientByteArray((short) 64, JCSystem.CLEAR_ON_DESELECT);
    private final byte[] stored = new byte[16];
    private final Cipher cipher = Cipher.getInstance(Cipher.ALG_AES_BLOCK_128_ECB_NOPAD, false);
    private final AESKey key = (AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, (short) 128, false);

    public static void install(byte[] given, short at, byte length) {
        new UnwrappedInSecretArray().register();
    }

    public void process(APDU apdu) {
        cipher.doFinal(stored, (short) 0, (short) 16, work, (short) 0);
        key.setKey(work, (short) 0);
        Util.arrayFillNonAtomic(work, (short) 16, (short) 16, (byte) 0);
        Util.arrayCopyNonAtomic(work, (short) 16, apdu.getBuffer(), (short) 0, (short) 16);
        apdu.setOutgoingAndSend((short) 0, (short) 16);
    }
}
