// The policy releases what update is given.
// policy: secret cases.SeedSignedInParts.seed;
// policy: declassify javacard.security.Signature.update in cases.SeedSignedInParts.process because "a MAC hides it";
package cases;

import javacard.framework.*;
import javacard.security.*;

public class SeedSignedInParts extends Applet {
    private final byte[] seed = new byte[16];
    private final Key key = KeyBuilder.buildKey(KeyBuilder.TYPE_AES, (short) 128, false);
    private final Signature mac = Signature.getInstance(Signature.ALG_AES_MAC_128_NOPAD, false);

    public static void install(byte[] parameters, short offset, byte length) {
        new SeedSignedInParts().register();
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        mac.init(key, Signature.MODE_SIGN);
        mac.update(seed, (short) 0, (short) 16);
        mac.sign(buffer, (short) 0, (short) 16, buffer, (short) 0);
        apdu.setOutgoingAndSend((short) 0, (short) 16);
    }
}
