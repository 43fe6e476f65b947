// A command that replaces the key ends there, so it never signs with a key that nobody has certified.
// policy: never javacard.security.Signature.sign after javacard.security.KeyPair.genKeyPair;
package cases;

import javacard.framework.*;
import javacard.security.*;

public class NoSigningAfterRekey extends Applet {
    private final KeyPair keys = new KeyPair(KeyPair.ALG_EC_FP, (short) 256);
    private final Signature signer = Signature.getInstance(Signature.ALG_ECDSA_SHA_256, false);

    private NoSigningAfterRekey(byte[] params, short offset) {
        keys.genKeyPair();
    }

    public static void install(byte[] params, short offset, byte length) {
        offset += (short) (params[offset] + 1);
        offset += (short) (params[offset] + 1);
        new NoSigningAfterRekey(params, (short) (offset + 1)).register();
    }

    public void process(APDU apdu) {
        if (selectingApplet()) {
            return;
        }
        byte[] buffer = apdu.getBuffer();
        byte received = (byte) apdu.setIncomingAndReceive();
        switch (buffer[ISO7816.OFFSET_INS]) {
            case 0x46:
                replaceKey();
                break;
            case 0x2A:
                sign(apdu, buffer, received);
                break;
            default:
                ISOException.throwIt(ISO7816.SW_INS_NOT_SUPPORTED);
        }
    }

    private void replaceKey() {
        keys.genKeyPair();
    }

    private void sign(APDU apdu, byte[] buffer, short length) {
        signer.init(keys.getPrivate(), Signature.MODE_SIGN);
        short size = signer.sign(buffer, ISO7816.OFFSET_CDATA, length, buffer, (short) 0);
        apdu.setOutgoingAndSend((short) 0, size);
    }
}
