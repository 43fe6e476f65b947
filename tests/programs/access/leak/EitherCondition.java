// Signs if the PIN is verified or signing is switched on.
// policy: require javacard.security.Signature.sign after cases.EitherCondition.pin;
package cases;

import javacard.framework.*;
import javacard.security.*;

public class EitherCondition extends Applet {
    private final OwnerPIN pin = new OwnerPIN((byte) 3, (byte) 4);
    private final KeyPair keys = new KeyPair(KeyPair.ALG_EC_FP, (short) 256);
    private final Signature signer = Signature.getInstance(Signature.ALG_ECDSA_SHA_256, false);
    private boolean switchedOn = true;

    private EitherCondition(byte[] params, short offset) {
        pin.update(params, offset, (byte) 4);
        keys.genKeyPair();
    }

    public static void install(byte[] params, short offset, byte length) {
        offset += (short) (params[offset] + 1);
        offset += (short) (params[offset] + 1);
        new EitherCondition(params, (short) (offset + 1)).register();
    }

    public void process(APDU apdu) {
        if (selectingApplet()) {
            return;
        }
        byte[] buffer = apdu.getBuffer();
        byte received = (byte) apdu.setIncomingAndReceive();
        if (buffer[ISO7816.OFFSET_INS] == 0x20) {
            pin.check(buffer, ISO7816.OFFSET_CDATA, received);
            return;
        }
        boolean allowed = maySign();
        if (!allowed) {
            ISOException.throwIt(ISO7816.SW_SECURITY_STATUS_NOT_SATISFIED);
        }
        if (buffer[ISO7816.OFFSET_INS] == 0x2A) {
            sign(apdu, buffer, received);
        } else {
            switchedOn = false;
        }
    }

    private boolean maySign() {
        return pin.isValidated() || switchedOn;
    }

    private void sign(APDU apdu, byte[] buffer, short length) {
        signer.init(keys.getPrivate(), Signature.MODE_SIGN);
        short size = signer.sign(buffer, ISO7816.OFFSET_CDATA, length, buffer, (short) 0); // LEAK
        apdu.setOutgoingAndSend((short) 0, size);
    }
}
