// A secret index may fail, which does not count below `flows faults`.
// policy: flows implicit;
// policy: secret cases.UncaughtFaultOnCard.position, cases.UncaughtFaultOnCard.log;
package cases;

import javacard.framework.*;

public class UncaughtFaultOnCard extends Applet {
    private short position;
    private final byte[] log = new byte[8];

    public static void install(byte[] parameters, short offset, byte length) {
        new UncaughtFaultOnCard().register();
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        log[position++] = buffer[ISO7816.OFFSET_P1];
    }
}
