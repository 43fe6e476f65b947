package own;

import javacard.framework.APDU;
import javacard.framework.Applet;
import javacard.framework.ISOException;
import javacard.framework.OwnerPIN;

/** Its PIN does more than the platform's, which no other applet has assumed. */
public class Own extends Applet {
    static short resets;
    private final OwnerPIN pin = new Counted();

    static class Counted extends OwnerPIN {
        Counted() {
            super((byte) 3, (byte) 8);
        }

        public void reset() {
            if (++resets > 9) {
                ISOException.throwIt((short) 0x6983);
            }
        }

        protected boolean getValidatedFlag() {
            return ++resets > 1;
        }
    }

    public static void install(byte[] bytes, short offset, byte length) {
        new Own().register();
    }

    public void process(APDU apdu) {
        pin.reset();
    }
}
