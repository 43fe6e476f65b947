// A persistent array is wiped at once, but the card may be torn before that.
package cases;

import javacard.framework.*;
import javacard.security.*;

public class WipedArrayThatLasts extends Applet {
    private final AESKey key =
            (AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, KeyBuilder.LENGTH_AES_128, false);
    private final byte[] work = new byte[32];

    public static void install(byte[] parameters, short offset, byte length) {
        new WipedArrayThatLasts().register();
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        try {
            key.getKey(work, (short) 0); // LEAK
        } finally {
            Util.arrayFillNonAtomic(work, (short) 0, (short) 32, (byte) 0);
        }
    }
}
