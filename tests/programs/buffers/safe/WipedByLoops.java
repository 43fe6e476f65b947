// Loops wipe the key on every exit, wherever the command has put it, and then the array is sent.
import javacard.framework.*;
import javacard.security.*;

public class WipedByLoops extends Applet {
    private final AESKey key = (AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, (short) 128, false);
    private final byte[] work = JCSystem.makeTransientByteArray((short) 64, JCSystem.CLEAR_ON_DESELECT);

    public static void install(byte[] params, short offset, byte length) {
        new WipedByLoops().register();
    }

    public void process(APDU apdu) {
        short at = (short) (apdu.getBuffer()[ISO7816.OFFSET_P1] & 15);
        try {
            key.getKey(work, at);
        } finally {
            for (short i = 0; i != 16; i++) {
                work[(short) (at + i)] = 0;
            }
        }
        try {
            key.getKey(work, (short) 32);
            work[32] ^= 1;
        } finally {
            short next = 32;
            while (next < 48) {
                work[next++] = 0;
            }
        }
        apdu.setOutgoing();
        apdu.setOutgoingLength((short) 64);
        apdu.sendBytesLong(work, (short) 0, (short) 64);
    }
}
