// Part of a secret array is wiped and given to a helper, which only reads them.
// policy: secret WipedBytesGoToAHelper.work;
import javacard.framework.*;
import javacard.security.*;

public class WipedBytesGoToAHelper extends Applet {
    private final AESKey key = (AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, (short) 128, false);
    private final byte[] work = JCSystem.makeTransientByteArray((short) 64, JCSystem.CLEAR_ON_DESELECT);

    public static void install(byte[] params, short offset, byte length) {
        new WipedBytesGoToAHelper().register();
    }

    public void process(APDU apdu) {
        Util.arrayFillNonAtomic(work, (short) 0, (short) 16, (byte) 0);
        reply(apdu, work);
    }

    private void reply(APDU apdu, byte[] from) {
        apdu.setOutgoing();
        apdu.setOutgoingLength((short) 16);
        apdu.sendBytesLong(from, (short) 0, (short) 16);
    }
}
