// What `unwrap` decrypts is secret. What `wrap` encrypts keeps its built-in release.
// policy: source Cipher.doFinal in CipherIsASourceInOneMethod.unwrap; flows implicit;
import javacard.framework.*;
import javacard.security.*;
import javacardx.crypto.Cipher;

public class CipherIsASourceInOneMethod extends Applet {
    private final Cipher cipher = Cipher.getInstance(Cipher.ALG_AES_BLOCK_128_CBC_NOPAD, false);
    private final MessageDigest digest = MessageDigest.getInstance(MessageDigest.ALG_SHA, false);
    private final byte[] sealed = new byte[32];

    private void wrap(byte[] buffer) {
        cipher.doFinal(buffer, (short) 5, (short) 16, sealed, (short) 0);
    }

    private void unwrap(APDU apdu, byte[] buffer) {
        byte[] plain = new byte[16];
        digest.doFinal(buffer, (short) 5, (short) 16, sealed, (short) 0);
        cipher.doFinal(buffer, (short) 5, (short) 16, plain, (short) 0);
        reply(apdu, plain);
    }

    private static void reply(APDU apdu, byte[] data) {
        apdu.sendBytesLong(data, (short) 0, (short) 16);
    }

    public void process(APDU apdu) {
        wrap(apdu.getBuffer());
        unwrap(apdu, apdu.getBuffer());
    }
}
