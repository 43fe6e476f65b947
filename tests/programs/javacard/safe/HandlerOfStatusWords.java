// A handler of status words cannot catch a bad index.
// policy: flows implicit;
// policy: secret cases.HandlerOfStatusWords.counts, cases.HandlerOfStatusWords.slot;
package cases;

import javacard.framework.*;

public class HandlerOfStatusWords extends Applet {
    private final byte[] counts = new byte[8];
    private short slot;

    public static void install(byte[] parameters, short offset, byte length) {
        new HandlerOfStatusWords().register();
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        try {
            if (buffer[ISO7816.OFFSET_P1] != 0) {
                ISOException.throwIt(ISO7816.SW_INCORRECT_P1P2);
            }
            counts[slot]++;
        } catch (ISOException refused) {
            ISOException.throwIt(ISO7816.SW_UNKNOWN);
        }
    }
}
