// One caller of a helper with ranges gives it a length that may have wrapped, and needs no range.
// policy: secret cases.WrappedLength.work, cases.WrappedLength.vault;
package cases;

import javacard.framework.*;
import javacard.security.*;

public class WrappedLength extends Applet {
    private final AESKey key =
            (AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, KeyBuilder.LENGTH_AES_256, false);
    private final byte[] scratch =
            JCSystem.makeTransientByteArray((short) 32, JCSystem.CLEAR_ON_DESELECT);
    private final byte[] work =
            JCSystem.makeTransientByteArray((short) 128, JCSystem.CLEAR_ON_DESELECT);
    private final byte[] vault = new byte[128];
    private short cursor;

    public static void install(byte[] parameters, short offset, byte length) {
        new WrappedLength().register();
    }

    public void process(APDU apdu) {
        try {
            key.getKey(scratch, (short) 0);
            move(scratch, apdu.getBuffer(), (short) 71, (short) 32);
        } finally {
            Util.arrayFillNonAtomic(scratch, (short) 0, (short) 32, (byte) 0);
        }
    }

    private void fetch() {
        short last = cursor;
        cursor += 9;
        move(vault, work, (short) 8, (short) (last + 1));
    }

    private static void move(byte[] from, byte[] to, short at, short length) {
        Util.arrayCopyNonAtomic(from, (short) 0, to, at, length);
    }
}
