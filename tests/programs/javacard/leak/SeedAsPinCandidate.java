// The terminal sets the PIN, and learns whether the seed starts with it.
// policy: secret cases.SeedAsPinCandidate.seed;
package cases;

import javacard.framework.*;
import javacard.security.*;

public class SeedAsPinCandidate extends Applet {
    private final byte[] seed = new byte[16];
    private final OwnerPIN pin = new OwnerPIN((byte) 3, (byte) 1);

    public static void install(byte[] parameters, short offset, byte length) {
        new SeedAsPinCandidate().register();
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        pin.update(buffer, (short) 5, (byte) 1);
        buffer[0] = (byte) (pin.check(seed, (short) 0, (byte) 1) ? 1 : 0); // LEAK
        apdu.setOutgoingAndSend((short) 0, (short) 16);
    }
}
