// The loop that clears the copy starts at its second byte.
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
        Util.arrayCopyNonAtomic(code, (short) 0, buffer, (short) 8, (short) 8); // LEAK
        for (short at = 9; at < 16; at++) {
            buffer[at] = 0;
        }
        apdu.setOutgoingAndSend((short) 0, (short) 16);
    }
}
