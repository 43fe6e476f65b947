// The reply takes in the first byte of the code.
// policy: secret cases.StopsShortOfCode.code;
package cases;

import javacard.framework.*;
import javacard.security.*;

public class StopsShortOfCode extends Applet {
    private final byte[] code = new byte[8];

    public static void install(byte[] parameters, short offset, byte length) {
        new StopsShortOfCode().register();
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        Util.arrayCopyNonAtomic(code, (short) 0, buffer, (short) 40, (short) 8); // LEAK
        apdu.setOutgoingAndSend((short) 8, (short) 33);
    }
}
