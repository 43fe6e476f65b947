// The byte that is tested is the last of the copy of the code.
// policy: secret cases.BranchOnParkedByte.code;
package cases;

import javacard.framework.*;
import javacard.security.*;

public class BranchOnParkedByte extends Applet {
    private final byte[] code = new byte[8];

    public static void install(byte[] parameters, short offset, byte length) {
        new BranchOnParkedByte().register();
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        Util.arrayCopyNonAtomic(code, (short) 0, buffer, (short) 16, (short) 8); // LEAK
        if (buffer[23] == 0) {
            ISOException.throwIt(ISO7816.SW_WRONG_DATA);
        }
    }
}
