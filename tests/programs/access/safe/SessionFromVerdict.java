// A transient flag, set through a setter, remembers the PIN's verdict for later commands.
// policy: flag loggedIn = cases.SessionFromVerdict.session[0] set after cases.SessionFromVerdict.pin.check;
// policy: require read cases.SessionFromVerdict.notes after loggedIn or inside cases.SessionFromVerdict.install;
package cases;

import javacard.framework.*;

public class SessionFromVerdict extends Applet {
    private final OwnerPIN pin = new OwnerPIN((byte) 3, (byte) 4);
    private final boolean[] session = JCSystem.makeTransientBooleanArray((short) 1, JCSystem.CLEAR_ON_DESELECT);
    private final byte[] notes = new byte[8];

    private SessionFromVerdict(byte[] params, short offset) {
        pin.update(params, offset, (byte) 4);
        Util.arrayCopy(params, (short) (offset + 8), notes, (short) 0, (short) 8);
    }

    public static void install(byte[] params, short offset, byte length) {
        offset += (short) (params[offset] + 1);
        offset += (short) (params[offset] + 1);
        new SessionFromVerdict(params, (short) (offset + 1)).register();
    }

    public void process(APDU apdu) {
        if (selectingApplet()) {
            return;
        }
        byte[] buffer = apdu.getBuffer();
        byte received = (byte) apdu.setIncomingAndReceive();
        if (buffer[ISO7816.OFFSET_INS] == 0x20) {
            boolean right = pin.check(buffer, ISO7816.OFFSET_CDATA, received);
            remember(right);
        } else if (buffer[ISO7816.OFFSET_INS] == 0x22) {
            remember(false);
        } else if (session[0]) {
            Util.arrayCopyNonAtomic(notes, (short) 0, buffer, (short) 0, (short) 8);
            apdu.setOutgoingAndSend((short) 0, (short) 8);
        } else {
            ISOException.throwIt(ISO7816.SW_SECURITY_STATUS_NOT_SATISFIED);
        }
    }

    private void remember(boolean verdict) {
        session[0] = verdict;
    }
}
