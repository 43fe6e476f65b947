// A loop copies a secret to the APDU buffer, and a helper keeps the reply short of it.
// policy: secret CopiedByALoop.work;
import javacard.framework.*;

public class CopiedByALoop extends Applet {
    private final byte[] work = JCSystem.makeTransientByteArray((short) 64, JCSystem.CLEAR_ON_DESELECT);

    public static void install(byte[] params, short offset, byte length) {
        new CopiedByALoop().register();
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        short count = upTo7(buffer[ISO7816.OFFSET_P1]);
        for (short i = 0; i < 16; i++) {
            buffer[(short) (16 + i)] = work[i];
        }
        apdu.setOutgoingAndSend((short) 9, count);
    }

    private static short upTo7(short count) {
        if (count < 0 || count > 7) {
            ISOException.throwIt(ISO7816.SW_WRONG_DATA);
        }
        return count;
    }
}
