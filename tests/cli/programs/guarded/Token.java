package token;

import javacard.framework.*;
import javacard.security.*;

public class Token extends Applet {
    private final OwnerPIN pin = new OwnerPIN((byte) 3, (byte) 8);
    private final OwnerPIN puk = new OwnerPIN((byte) 3, (byte) 8);
    private final KeyPair pair = new KeyPair(KeyPair.ALG_EC_FP, (short) 256);
    private final AESKey macKey = (AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, (short) 128, false);
    private final Signature signer = Signature.getInstance(Signature.ALG_ECDSA_SHA, false);
    private final Signature mac = Signature.getInstance(Signature.ALG_AES_MAC_128_NOPAD, false);
    private boolean enabled;

    public static void install(byte[] data, short offset, byte length) {
        Token token = new Token();
        token.pin.update(data, offset, (byte) 4);
        token.register();
    }

    public void process(APDU apdu) {
        if (selectingApplet()) return;
        byte[] buffer = apdu.getBuffer();
        apdu.setIncomingAndReceive();
        switch (buffer[ISO7816.OFFSET_INS]) {
            case 0x20: pin.check(buffer, (short) 5, (byte) 4); break;
            case 0x24: changePin(buffer); break;
            case 0x2A: demandPin(); sign(buffer); break;
            case 0x2C: unblock(buffer); break;
            case 0x47: generate(); break;
            case 0x50: authenticate(buffer); break;
            case (byte) 0x88: attest(buffer); break;
            default: ISOException.throwIt(ISO7816.SW_INS_NOT_SUPPORTED);
        }
    }

    private void demandPin() {
        if (!pin.isValidated()) ISOException.throwIt(ISO7816.SW_SECURITY_STATUS_NOT_SATISFIED);
    }

    private void changePin(byte[] buffer) {
        if (pin.check(buffer, (short) 5, (byte) 4)) pin.update(buffer, (short) 9, (byte) 4);
    }

    private void unblock(byte[] buffer) {
        if (pin.isValidated() || puk.isValidated()) pin.resetAndUnblock();
    }

    private void generate() {
        demandPin();
        pair.genKeyPair();
    }

    private void attest(byte[] buffer) {
        if (enabled) sign(buffer);
    }

    private void sign(byte[] buffer) {
        signer.init(pair.getPrivate(), Signature.MODE_SIGN);
        signer.sign(buffer, (short) 5, (short) 32, buffer, (short) 0);
    }

    private void authenticate(byte[] buffer) {
        mac.init(macKey, Signature.MODE_SIGN);
        mac.sign(buffer, (short) 5, (short) 16, buffer, (short) 0);
    }
}
