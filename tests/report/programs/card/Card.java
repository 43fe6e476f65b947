package card;

import javacard.framework.*;
import javacard.security.*;

public class Card extends Applet {
    private static final byte[] VERSION = {1, 0};
    private final byte[] count = {0, 0};
    private final byte[] name = new byte[8];
    private final byte[] hashed = new byte[8];
    private final byte[] neverShown = new byte[8];
    private final byte[] madeElsewhere = make();
    private final byte[] byReference = new byte[8];
    private final byte[] scratch = JCSystem.makeTransientByteArray((short) 8, (byte) 1);
    private final byte[] other = JCSystem.makeTransientByteArray((short) 8, (byte) 1);
    private byte[] reply;
    private short balance;
    private AESKey key;
    private ECPublicKey publicKey;
    private OwnerPIN pin;
    private MessageDigest digest;

    private static byte[] make() {
        return new byte[8];
    }

    private static void copy(byte[] from, byte[] to) {
        Util.arrayCopy(from, (short) 0, to, (short) 0, (short) 8);
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        copy(buffer, name);
        copy(buffer, hashed);
        copy(buffer, neverShown);
        copy(buffer, madeElsewhere);
        copy(buffer, byReference);
        count[0]++;
        pin.check(buffer, (short) 8, (byte) 4);

        copy(neverShown, other);
        copy(name, scratch);
        copy(scratch, buffer);
        digest.update(hashed, (short) 0, (short) 8);
        digest.doFinal(count, (short) 0, (short) 2, buffer, (short) 0);
        buffer[0] = madeElsewhere[0];
        reply = buffer[1] == 0 ? VERSION : byReference;
        reply[0] = buffer[2];
        apdu.sendBytesLong(reply, (short) 0, (short) 2);
    }

    public void dumpKey(APDU apdu) {
        key.getKey(apdu.getBuffer(), (short) 0);
    }

    public void harmless() {
        key.clearKey();
    }
}
