// A OneShot that is left open makes a later open fail.
// policy: secret cases.OneShotOpenedOnSecret.seed;
// policy: flows implicit;
package cases;

import javacard.framework.*;
import javacard.security.*;

public class OneShotOpenedOnSecret extends Applet {
    private final byte[] seed = new byte[16];

    public static void install(byte[] parameters, short offset, byte length) {
        new OneShotOpenedOnSecret().register();
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        if (seed[0] > 0) {
            RandomData.OneShot.open(RandomData.ALG_TRNG); // LEAK
        }
        apdu.setOutgoingAndSend((short) 0, (short) 16);
    }
}
