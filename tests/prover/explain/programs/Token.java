import javacard.framework.*;
import javacard.security.*;

/** Each command leaks a secret of its own, so that a policy chooses the findings. */
public class Token extends Applet {
    final byte[] code = new byte[4], seed = new byte[16], note = new byte[8], file = new byte[8];
    final byte[] first = new byte[8], second = new byte[8], open = new byte[8];
    final byte[] reply = new byte[64], hashed = new byte[32];
    final MessageDigest digest = MessageDigest.getInstance(MessageDigest.ALG_SHA_256, false);
    final MessageDigest other = MessageDigest.getInstance(MessageDigest.ALG_SHA_256, false);
    byte[] outgoing;
    short tries, uses;

    public static void install(byte[] data, short offset, byte length) {
        new Token().register();
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        switch (buffer[ISO7816.OFFSET_INS]) {
            case 0x20: verify(buffer); break;
            case 0x22: answer(buffer); break;
            case 0x24: readNote(buffer); break;
            case 0x26: chooseFile(); break;
            case 0x28: chooseFileAgain(); break;
            case 0x2A: readEither(buffer); break;
            case 0x2C: Util.arrayCopy(reply, (short) 0, buffer, (short) 0, (short) 8); break;
            case 0x2E: Util.arrayCopy(outgoing, (short) 0, buffer, (short) 0, (short) 8); break;
            case 0x30: other.doFinal(buffer, (short) 5, (short) 8, hashed, (short) 0); break;
        }
        apdu.setOutgoingAndSend((short) 0, (short) 32);
    }

    void verify(byte[] buffer) {
        if (Util.arrayCompare(code, (short) 0, buffer, (short) 5, (short) 4) != 0) { // DECIDES
            ISOException.throwIt(ISO7816.SW_WRONG_DATA);
        }
        tries = 3;
        uses++;
        buffer[0] = 1;
    }

    void answer(byte[] buffer) {
        digest.update(seed, (short) 0, (short) 16);
        digest.doFinal(buffer, (short) 5, (short) 8, buffer, (short) 0);
    }

    void readNote(byte[] buffer) {
        Util.arrayCopy(open, (short) 0, buffer, (short) 0, (short) 8);
        Util.arrayCopy(note, (short) 0, buffer, (short) 8, (short) 8);
    }

    void chooseFile() {
        outgoing = file; // HANDS
    }

    void chooseFileAgain() {
        outgoing = file; // AGAIN
    }

    void readEither(byte[] buffer) {
        byte[] chosen = buffer[ISO7816.OFFSET_P1] == 0 ? first : second;
        buffer[0] = chosen[0];
    }
}
