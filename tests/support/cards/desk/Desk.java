package $card.desk;

import javacard.framework.*;

/** It serves both the clinic and the shop. */
public final class Desk extends Applet implements Bell {
    $fields

    public static void install(byte[] data, short offset, byte length) {
        new Desk().register();
    }

    public void process(APDU apdu) {
        if (selectingApplet()) return;
        switch (apdu.getBuffer()[ISO7816.OFFSET_INS]) {
            $other
            default: ISOException.throwIt(ISO7816.SW_INS_NOT_SUPPORTED);
        }
    }

    public Shareable getShareableInterfaceObject(AID client, byte parameter) {
        return this;
    }

    public void ring(byte value) {
        $ring
    }

    public byte ask(byte value) {
        $ask
    }

    $more
}
