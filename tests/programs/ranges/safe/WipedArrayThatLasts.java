// A transient array is wiped at once.
package cases;

import javacard.framework.*;
import javacard.security.*;

public class WipedArrayThatLasts extends Applet {
    private final AESKey key =
            (AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, KeyBuilder.LENGTH_AES_128, false);
    private final byte[] work =
            JCSystem.makeTransientByteArray((short) 32, JCSystem.CLEAR_ON_DESELECT);

    public static void install(byte[] parameters, short offset, byte length) {
        new WipedArrayThatLasts().register();
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        try {
            key.getKey(work, (short) 0);
        } finally {
            Util.arrayFillNonAtomic(work, (short) 0, (short) 32, (byte) 0);
        }
    }
}
