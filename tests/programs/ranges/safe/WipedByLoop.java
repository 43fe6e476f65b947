// A loop clears each byte of the copy before the send.
// policy: secret cases.WipedByLoop.code;
package cases;

import javacard.framework.*;
import javacard.security.*;

public class WipedByLoop extends Applet {
    private final byte[] code = new byte[8];

    public static void install(byte[] parameters, short offset, byte length) {
        new WipedByLoop().register();
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        Util.arrayCopyNonAtomic(code, (short) 0, buffer, (short) 8, (short) 8);
        for (short at = 8; at < 16; at++) {
            buffer[at] = 0;
        }
        apdu.setOutgoingAndSend((short) 0, (short) 16);
    }
}
