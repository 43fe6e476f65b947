package demo;

import javacard.framework.*;
import javacard.security.*;
import javacardx.crypto.Cipher;

/** Each line where a bug can be planted ends with the kinds of those bugs. */
public final class Demo extends Applet {
    private final OwnerPIN pin = new OwnerPIN((byte) 3, (byte) 4);
    private final Cipher cipher = Cipher.getInstance(Cipher.ALG_AES_BLOCK_128_CBC_NOPAD, false);
    private final Key key = KeyBuilder.buildKey(KeyBuilder.TYPE_AES, KeyBuilder.LENGTH_AES_128, false);
    private final byte[] record = new byte[16];
    private final byte[] work = new byte[16];
    private boolean open;

    private Demo() {
        open = false;
        Util.arrayFillNonAtomic(work, (short) 0, (short) 16, (byte) 0);
    }

    public static void install(byte[] parameters, short offset, byte length) {
        new Demo().register();
    }

    public void deselect() {
        open = false; // flag-not-cleared
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        if (buffer[ISO7816.OFFSET_LC] > 16) {
            ISOException.throwIt(ISO7816.SW_WRONG_LENGTH);
        }
        switch (buffer[ISO7816.OFFSET_INS]) {
            case 1:
                verify(buffer);
                break;
            case 2:
                requirePin(); // check-removed
                store(buffer);
                break;
            default:
                export(apdu, buffer);
        }
    }

    private void verify(byte[] buffer) {
        if (!pin.check(buffer, (short) 5, (byte) 4)) { // check-removed check-inverted
            ISOException.throwIt((short) 0x63C0);
        }
    }

    private void requirePin() {
        if (pin.isValidated()) { // check-removed check-inverted
            return;
        } else {
            ISOException.throwIt(ISO7816.SW_SECURITY_STATUS_NOT_SATISFIED);
        }
    }

    private void store(byte[] buffer) {
        cipher.init(key, Cipher.MODE_DECRYPT);
        cipher.doFinal(buffer, (short) 5, (short) 16, record, (short) 0);
        cipher.init(key, Cipher.MODE_ENCRYPT);
        cipher.doFinal(work, (short) 0, (short) 16, work, (short) 0); // encryption-* offset-moved
        Util.arrayFillNonAtomic(work, (short) 0, (short) 16, (byte) 0); // wipe-* offset-moved
    }

    private void export(APDU apdu, byte[] buffer) {
        cipher.init(key, Cipher.MODE_ENCRYPT);
        short length = cipher.doFinal(record, (short) 0, // encryption-*
                (short) 16, buffer, (short) 0);
        apdu.setOutgoingAndSend((short) 0, length); // reply-too-long offset-moved
    }
}
