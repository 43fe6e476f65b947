import javacard.framework.*;
import javacard.security.*;

// No secret has a name that gives it away, and each field that has such a name is public.
public class Uses extends Applet {
    static final byte[] EMPTY_KEY = new byte[16];
    static final byte[] BITCOIN_SEED = {'B', 'i', 't'};
    static byte SIZE_PASSWORD = 8;
    byte retiredKeys;

    final byte[] loaded = new byte[16], staged = new byte[16], exported = new byte[16];
    final byte[] drawn = new byte[16], matched = new byte[16], matchedByHand = new byte[16];
    final byte[] hashed = new byte[16], padded = new byte[16], pad = new byte[16];
    final byte[] leaked = new byte[16], spare = new byte[16];
    byte[] current;
    final byte[] serial = new byte[8], label = new byte[8], settings = new byte[2];
    final byte[] work = JCSystem.makeTransientByteArray((short) 64, JCSystem.CLEAR_ON_DESELECT);

    final AESKey aes = (AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, (short) 128, false);
    final RandomData random = RandomData.getInstance(RandomData.ALG_SECURE_RANDOM);
    final MessageDigest sha = MessageDigest.getInstance(MessageDigest.ALG_SHA, false);

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        switch (buffer[ISO7816.OFFSET_INS]) {
        case 1: store(buffer); break;
        case 2: load(loaded); load(leaked); load(EMPTY_KEY); break;
        case 3: copy(staged, work); load(work); break;
        case 4: aes.getKey(exported, (short) 0); break;
        case 5: draw(drawn); draw(serial); break;
        case 6: compare(buffer); break;
        case 7: sha.update(BITCOIN_SEED, (short) 0, (short) 3); hash(hashed, buffer); break;
        case 8: mix(padded); break;
        case 9: copy(serial, buffer); copy(leaked, buffer); break;
        case 10: copy(label, work); break;
        case 11: copy(buffer, work); break;
        case 12: copy(work, buffer); break;
        case 13: current = spare; break;
        case 14: load(current); break;
        }
        apdu.setOutgoingAndSend((short) 0, (short) 8);
    }

    void store(byte[] buffer) {
        copy(buffer, loaded); copy(buffer, staged); copy(buffer, matched); copy(buffer, leaked);
        copy(buffer, matchedByHand); copy(buffer, hashed); copy(buffer, padded); copy(buffer, label);
        settings[0] = retiredKeys = buffer[5];
    }

    void compare(byte[] buffer) {
        byte differs = Util.arrayCompare(buffer, (short) 5, matched, (short) 0, SIZE_PASSWORD);
        differs |= Util.arrayCompare(label, (short) 0, buffer, (short) 5, (short) 8);
        for (short i = 0; i < 16; i++) differs |= buffer[i] ^ matchedByHand[i];
        if (differs != 0 || buffer[2] == settings[0]) ISOException.throwIt((short) 0x6982);
    }

    void mix(byte[] from) {
        for (short i = 0; i < 16; i++) pad[i] = (byte) (from[i] ^ 0x36);
    }

    void load(byte[] from) { aes.setKey(from, (short) 0); }

    void draw(byte[] to) { random.generateData(to, (short) 0, (short) 8); }

    void hash(byte[] from, byte[] to) { sha.doFinal(from, (short) 0, (short) 16, to, (short) 0); }

    static void copy(byte[] from, byte[] to) {
        Util.arrayCopy(from, (short) 0, to, (short) 0, (short) 8);
    }
}
