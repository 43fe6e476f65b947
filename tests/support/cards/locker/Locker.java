package $card;

import javacard.framework.*;

/** A PIN, and a PUK. */
public final class Locker extends Applet {
    static final short P1 = ISO7816.OFFSET_P1, DATA = ISO7816.OFFSET_CDATA;

    final OwnerPIN pin = new OwnerPIN((byte) 3, (byte) 2);
    final OwnerPIN puk = new OwnerPIN((byte) 5, (byte) 8);
    $fields

    Locker(byte[] data, short offset) {
        pin.update(data, offset, (byte) 2);
        puk.update(data, (short) (offset + 2), (byte) 8);
        $install
    }

    public static void install(byte[] data, short offset, byte length) {
        new Locker(data, offset).register();
    }

    public void process(APDU apdu) {
        if (selectingApplet()) return;
        byte[] buffer = apdu.getBuffer();
        switch (buffer[ISO7816.OFFSET_INS]) {
            case 0x20: $verify break;
            $other
            default: fail(0x6D00);
        }
    }

    $more

    static void fail(int status) {
        ISOException.throwIt((short) status);
    }
}
