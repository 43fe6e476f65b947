package flags;

import javacard.framework.*;

public class Door extends Applet {
    private static byte SLOT = 1;
    private static boolean wasOpen = true;
    private final OwnerPIN pin = new OwnerPIN((byte) 3, (byte) 4);
    private final OwnerPIN puk = new OwnerPIN((byte) 3, (byte) 4);
    private final boolean[] state =
            JCSystem.makeTransientBooleanArray((short) 2, JCSystem.CLEAR_ON_DESELECT);

    public static void install(byte[] bytes, short at, byte length) {
        new Door().register();
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        if (buffer[1] == 0x20) {
            state[SLOT] = pin.check(buffer, (short) 5, (byte) 4);
        } else if (buffer[1] == 0x22) {
            puk.update(buffer, (short) 5, (byte) 4);
        } else if (state[SLOT]) {
            pin.update(buffer, (short) 5, (byte) 4);
        } else if (wasOpen) {
            wasOpen = false;
        }
    }
}
