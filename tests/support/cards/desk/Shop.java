package $card.shop;

import $card.desk.Bell;
import $card.util.Scratch;
import javacard.framework.*;

/** The receiver. */
public final class Shop extends Applet {
    static final byte[] DESK = {(byte) 0xF0, 0, 0, 0, 1};

    public static void install(byte[] data, short offset, byte length) {
        new Shop().register();
    }

    public void process(APDU apdu) {
        if (selectingApplet()) return;
        byte[] buffer = apdu.getBuffer();
        if (buffer[ISO7816.OFFSET_INS] != 0x20) fail(0x6D00);
        $receive
    }

    static Bell bell() {
        AID desk = JCSystem.lookupAID(DESK, (short) 0, (byte) DESK.length);
        return (Bell) JCSystem.getAppletShareableInterfaceObject(desk, (byte) 0);
    }

    static void fail(int status) {
        ISOException.throwIt((short) status);
    }
}
