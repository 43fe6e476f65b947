// `update` gives the same plain text as `doFinal`, the source.
// policy: source javacardx.crypto.Cipher.doFinal;
import javacard.framework.*;
import javacard.security.*;
import javacardx.crypto.*;

public class SourceInParts extends Applet {
    Cipher cipher = Cipher.getInstance(Cipher.ALG_AES_BLOCK_128_CBC_NOPAD, false);

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        cipher.update(buffer, (short) 0, (short) 16, buffer, (short) 0); // LEAK
        apdu.setOutgoingAndSend((short) 0, (short) 16);
    }
}
