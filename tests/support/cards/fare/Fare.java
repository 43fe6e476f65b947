package $card;

import javacard.framework.*;

/** A gate may ask whether the credit is enough for a price. */
public final class Fare extends Applet {
    short credit;
    $fields

    public static void install(byte[] data, short offset, byte length) {
        Fare fare = new Fare();
        fare.credit = (short) (Util.getShort(data, offset) & 0x7FFF);
        fare.register();
    }

    public void process(APDU apdu) {
        if (selectingApplet()) return;
        byte[] buffer = apdu.getBuffer();
        short price = Util.getShort(buffer, ISO7816.OFFSET_P1);
        switch (buffer[ISO7816.OFFSET_INS]) {
            case 0x10: $ask break;
            $other
            default: fail(0x6D00);
        }
    }

    boolean covers(short price) {
        $covers
    }

    $more

    static void fail(int status) {
        ISOException.throwIt((short) status);
    }
}
