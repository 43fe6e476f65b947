package $card.clinic;

import $card.desk.Bell;
import $card.util.Scratch;
import javacard.framework.*;

/** The sender. */
public final class Clinic extends Applet {
    static final byte[] DESK = {(byte) 0xF0, 0, 0, 0, 1};

    public static void install(byte[] data, short offset, byte length) {
        new Clinic().register();
    }

    public void process(APDU apdu) {
        if (selectingApplet()) return;
        byte[] buffer = apdu.getBuffer();
        if (buffer[ISO7816.OFFSET_INS] != 0x10) fail(0x6D00);
        $send
    }

    static Bell bell() {
        AID desk = JCSystem.lookupAID(DESK, (short) 0, (byte) DESK.length);
        return (Bell) JCSystem.getAppletShareableInterfaceObject(desk, (byte) 0);
    }

    static void fail(int status) {
        ISOException.throwIt((short) status);
    }
}
