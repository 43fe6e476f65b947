// Part of a secret array is wiped, and a loop copies that part to the reply.
// policy: secret WipedBytesReadByALoop.work;
import javacard.framework.*;

public class WipedBytesReadByALoop extends Applet {
    private final byte[] work = JCSystem.makeTransientByteArray((short) 64, JCSystem.CLEAR_ON_DESELECT);

    public static void install(byte[] params, short offset, byte length) {
        new WipedBytesReadByALoop().register();
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        Util.arrayFillNonAtomic(work, (short) 8, (short) 16, (byte) 0);
        for (short i = 0; i < 16; i++) {
            buffer[i] = work[(short) (8 + i)];
        }
        apdu.setOutgoingAndSend((short) 0, (short) 16);
    }
}
