// A tag depends on the associated data.
// policy: secret cases.SeedAsAssociatedData.seed;
// policy: secret cases.SeedAsAssociatedData.gcm;
package cases;

import javacard.framework.*;
import javacard.security.*;
import javacardx.crypto.*;

public class SeedAsAssociatedData extends Applet {
    private final byte[] seed = new byte[16];
    private final Key key = KeyBuilder.buildKey(KeyBuilder.TYPE_AES, (short) 128, false);
    private final AEADCipher gcm = (AEADCipher) Cipher.getInstance(AEADCipher.ALG_AES_GCM, false);

    public static void install(byte[] parameters, short offset, byte length) {
        new SeedAsAssociatedData().register();
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        gcm.init(key, Cipher.MODE_ENCRYPT);
        gcm.updateAAD(seed, (short) 0, (short) 16);
        gcm.retrieveTag(buffer, (short) 0, (short) 16); // LEAK
        apdu.setOutgoingAndSend((short) 0, (short) 16);
    }
}
