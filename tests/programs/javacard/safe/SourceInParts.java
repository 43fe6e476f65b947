// The source is another class's `doFinal`, so `update` keeps its release.
// policy: source javacard.security.MessageDigest.doFinal;
import javacard.framework.*;
import javacard.security.*;
import javacardx.crypto.*;

public class SourceInParts extends Applet {
    Cipher cipher = Cipher.getInstance(Cipher.ALG_AES_BLOCK_128_CBC_NOPAD, false);

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        cipher.update(buffer, (short) 0, (short) 16, buffer, (short) 0);
        apdu.setOutgoingAndSend((short) 0, (short) 16);
    }
}
