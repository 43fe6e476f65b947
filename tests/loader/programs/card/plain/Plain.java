package plain;

import javacard.framework.APDU;
import javacard.framework.Applet;
import javacard.framework.OwnerPIN;

public class Plain extends Applet {
    private final OwnerPIN pin = new OwnerPIN((byte) 3, (byte) 8);

    public static void install(byte[] bytes, short offset, byte length) {
        new Plain().register();
    }

    public void process(APDU apdu) {
        if (pin.isValidated()) {
            pin.reset();
        }
    }
}
