import javacard.framework.*;
import javacard.security.*;

/** Each command releases something in another way. */
public class Till extends Applet {
    private short balance, limit;
    private boolean frozen;
    private final byte[] record = new byte[16], scratch = new byte[16], seed = new byte[16];
    private final AESKey key = (AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, (short) 128, false);
    private final OwnerPIN pin = new OwnerPIN((byte) 3, (byte) 2);
    private byte[] reply, draft;

    private boolean covers(short amount) {
        return balance >= amount;
    }

    private static void put(byte[] buffer, short value) {
        Util.setShort(buffer, (short) 0, value);
    }

    private static short same(short value) {
        return value;
    }

    private byte[] getRecord() {
        return record;
    }

    private void three(byte[] buffer) {
        buffer[0] = (byte) same(balance);
        buffer[1] = (byte) same(frozen ? (short) 1 : (short) 0);
        buffer[2] = (byte) same(buffer[5]);
    }

    private void export(byte[] buffer) {
        key.getKey(scratch, (short) 0);
        Util.arrayCopy(scratch, (short) 0, buffer, (short) 0, (short) 16);
    }

    private void lend() {
        record[0] = (byte) limit;
        reply = record;
        draft = record;
        draft[1] = frozen ? (byte) 1 : 0;
    }

    private void wipe() {
        getRecord()[0] = 0;
    }

    private void rekey() {
        byte[] digits = new byte[2];
        Util.setShort(digits, (short) 0, balance);
        pin.update(digits, (short) 0, (byte) 2);
        key.setKey(seed, (short) 0);
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        buffer[3] = covers(buffer[5]) ? (byte) 1 : 0;
        put(buffer, limit);
        three(buffer);
        export(buffer);
        lend();
        wipe();
        rekey();
        buffer[4] = pin.check(buffer, (short) 5, (byte) 2) ? (byte) 1 : 0;
    }
}
