package bank;

import javacard.framework.*;
import javacard.security.*;

/** One of everything that an access rule can name. */
public class Card extends Base {
    static final byte LIMIT = 3;
    private static byte MODE = 1;
    static byte open = 0;

    OwnerPIN pin = new OwnerPIN(LIMIT, LIMIT);
    OwnerPIN puk = (OwnerPIN) OwnerPINBuilder.buildOwnerPIN(LIMIT, LIMIT, (byte) 1);
    OwnerPIN current;
    Signature signer;
    KeyPair pair;
    byte[] modes = JCSystem.makeTransientByteArray((short) 4, JCSystem.CLEAR_ON_DESELECT);
    Slot[] slots = {new Slot(), new Slot()};
    byte state;
    short level;
    boolean ready;
    char letter;
    long serial;

    static class Slot {
        boolean[] flags = new boolean[2];
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        current = pin;
        current.update(buffer, (short) 0, LIMIT);
        modes[MODE] = modes[open];
        state = 1;
        erase();
        pair.genKeyPair();
        signer.sign(buffer, (short) 0, (short) 1, buffer, (short) 0);
    }

    boolean allows(byte right) {
        return ready;
    }

    short allows(short right) {
        return level;
    }
}
