// Free memory shows whether an array was made.
// policy: secret cases.FreeMemoryShown.seed;
// policy: flows implicit;
package cases;

import javacard.framework.*;
import javacard.security.*;

public class FreeMemoryShown extends Applet {
    private final byte[] seed = new byte[16];

    public static void install(byte[] parameters, short offset, byte length) {
        new FreeMemoryShown().register();
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        if (seed[0] > 0) {
            byte[] audit = new byte[64];
        }
        Util.setShort(buffer, (short) 0, JCSystem.getAvailableMemory((byte) 0)); // LEAK
        apdu.setOutgoingAndSend((short) 0, (short) 16);
    }
}
