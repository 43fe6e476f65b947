// The helper that should ask for the officer's PIN asks for the holder's.
// policy: declassify cases.BackupForHolder.backUp after cases.BackupForHolder.officer because "the officer keeps a copy of the key";
package cases;

import javacard.framework.*;
import javacard.security.*;

public class BackupForHolder extends Applet {
    private final OwnerPIN holder = new OwnerPIN((byte) 3, (byte) 4);
    private final OwnerPIN officer = new OwnerPIN((byte) 3, (byte) 4);
    private final AESKey key = (AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, (short) 128, false);

    private BackupForHolder(byte[] params, short offset) {
        holder.update(params, offset, (byte) 4);
        officer.update(params, (short) (offset + 4), (byte) 4);
        key.setKey(params, (short) (offset + 8));
    }

    public static void install(byte[] params, short offset, byte length) {
        offset += (short) (params[offset] + 1);
        offset += (short) (params[offset] + 1);
        new BackupForHolder(params, (short) (offset + 1)).register();
    }

    public void process(APDU apdu) {
        if (selectingApplet()) {
            return;
        }
        byte[] buffer = apdu.getBuffer();
        byte received = (byte) apdu.setIncomingAndReceive();
        if (buffer[ISO7816.OFFSET_INS] == 0x20) {
            holder.check(buffer, ISO7816.OFFSET_CDATA, received);
        } else if (buffer[ISO7816.OFFSET_INS] == 0x22) {
            officer.check(buffer, ISO7816.OFFSET_CDATA, received);
        } else {
            demandOfficer();
            backUp(apdu); // LEAK
        }
    }

    private void demandOfficer() {
        if (!holder.isValidated()) {
            ISOException.throwIt(ISO7816.SW_SECURITY_STATUS_NOT_SATISFIED);
        }
    }

    private void backUp(APDU apdu) {
        apdu.setOutgoingAndSend((short) 0, key.getKey(apdu.getBuffer(), (short) 0));
    }
}
