// A helper wipes the range that it is given.
package cases;

import javacard.framework.*;
import javacard.security.*;

public class WipedByHelper extends Applet {
    private final AESKey key =
            (AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, KeyBuilder.LENGTH_AES_128, false);

    public static void install(byte[] parameters, short offset, byte length) {
        new WipedByHelper().register();
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        key.getKey(buffer, (short) 16);
        wipe(buffer, (short) 16, (short) 16);
        apdu.setOutgoingAndSend((short) 0, (short) 40);
    }

    private static void wipe(byte[] array, short at, short length) {
        Util.arrayFillNonAtomic(array, at, length, (byte) 0);
    }
}
