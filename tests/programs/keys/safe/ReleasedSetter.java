// The copy stays in a public array, and the policy says that it may.
// policy: declassify AESKey.setKey in cases.ReleasedSetter.process because "it is never sent";
package cases;

import javacard.framework.*;
import javacard.security.*;

public class ReleasedSetter extends Applet {
    private final AESKey key =
            (AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, KeyBuilder.LENGTH_AES_128, false);
    private final byte[] work =
            JCSystem.makeTransientByteArray((short) 32, JCSystem.CLEAR_ON_DESELECT);

    public static void install(byte[] parameters, short offset, byte length) {
        new ReleasedSetter().register();
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        apdu.setIncomingAndReceive();
        Util.arrayCopyNonAtomic(buffer, ISO7816.OFFSET_CDATA, work, (short) 0, (short) 16);
        key.setKey(work, (short) 0);
    }
}
