import javacard.framework.*;
import javacard.security.*;
import javacardx.crypto.Cipher;

// Small applets, each with one fault in how it uses a buffer.
abstract class Keyed extends Applet {
    final AESKey key =
            (AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, KeyBuilder.LENGTH_AES_128, false);
    final Cipher cipher = Cipher.getInstance(Cipher.ALG_AES_BLOCK_128_ECB_NOPAD, false);
    final RandomData random = RandomData.getInstance(RandomData.ALG_SECURE_RANDOM);
    final byte[] work = JCSystem.makeTransientByteArray((short) 32, JCSystem.CLEAR_ON_DESELECT);
}

class HalfWiped extends Keyed {
    public static void install(byte[] given, short at, byte length) {
        new HalfWiped().register();
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        key.getKey(buffer, (short) 0); // half: get
        Util.arrayFillNonAtomic(buffer, (short) 0, (short) 8, (byte) 0);
        apdu.setOutgoingAndSend((short) 0, (short) 16); // half: send
    }
}

class Unguarded extends Keyed {
    public static void install(byte[] given, short at, byte length) {
        new Unguarded().register();
    }

    public void process(APDU apdu) {
        prepare();
        Util.arrayFillNonAtomic(work, (short) 16, (short) 16, (byte) 0);
    }

    private void prepare() {
        key.getKey(work, (short) 16);
        cipher.init(key, Cipher.MODE_ENCRYPT); // unguarded: init
    }
}

class Forgetful extends Keyed {
    public static void install(byte[] given, short at, byte length) {
        new Forgetful().register();
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        Util.arrayCopyNonAtomic(buffer, ISO7816.OFFSET_CDATA, work, (short) 0, (short) 16);
        key.setKey(work, (short) 0); // forgetful: set
    } // forgetful: end
}

class Wrapped extends Keyed {
    public static void install(byte[] given, short at, byte length) {
        new Wrapped().register();
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        key.getKey(buffer, (short) 0); // wrapped: get
        cipher.doFinal(buffer, (short) 0, (short) 16, buffer, (short) 0);
        apdu.setOutgoingAndSend((short) 0, (short) 16);
    }
}

class Peeking extends Keyed {
    private final byte[] code = new byte[4];

    public static void install(byte[] given, short at, byte length) {
        new Peeking().register();
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        Util.arrayCopyNonAtomic(code, (short) 0, buffer, (short) 32, (short) 4); // peeking: copy
        test(buffer);
    }

    private void test(byte[] buffer) {
        if (buffer[33] == 0) { // peeking: test
            ISOException.throwIt(ISO7816.SW_WRONG_DATA);
        }
    }
}

class Probing extends Keyed {
    public static void install(byte[] given, short at, byte length) {
        new Probing().register();
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        key.getKey(buffer, (short) 32);
        park(buffer, buffer[40]);
        if (buffer[64] == 0) {
            ISOException.throwIt(ISO7816.SW_WRONG_DATA);
        }
    }

    private void park(byte[] buffer, byte value) {
        buffer[64] = value;
    }
}

class Compared extends Keyed {
    private final byte[] code = new byte[4], other = new byte[4];

    public static void install(byte[] given, short at, byte length) {
        new Compared().register();
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        Util.arrayCopyNonAtomic(other, (short) 0, buffer, (short) 48, (short) 4);
        Util.arrayCopyNonAtomic(code, (short) 0, buffer, (short) 32, (short) 4);
        if (Util.arrayCompare(buffer, (short) 32, buffer, (short) 5, (short) 4) != 0) {
            ISOException.throwIt(ISO7816.SW_WRONG_DATA);
        }
    }
}

class Drawn extends Keyed {
    public static void install(byte[] given, short at, byte length) {
        new Drawn().register();
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        random.generateData(buffer, (short) 0, (short) 16); // drawn: draw
        key.setKey(buffer, (short) 0); // drawn: set
        apdu.setOutgoingAndSend((short) 0, (short) 16); // drawn: send
    }
}

class Channelled extends Keyed {
    final OwnerPIN pin = new OwnerPIN((byte) 3, (byte) 8);
    byte mode;

    public static void install(byte[] given, short at, byte length) {
        new Channelled().register();
    }

    void open(byte[] buffer) {
        cipher.init(key, Cipher.MODE_DECRYPT);
        cipher.doFinal(buffer, (short) 5, (short) 16, buffer, (short) 5);
    }

    void verify(byte[] buffer) {
        if (buffer[5] != 8) ISOException.throwIt(ISO7816.SW_WRONG_DATA);
        pin.check(buffer, (short) 6, (byte) 8);
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        open(buffer);
        if (buffer[1] == 1) pin.update(buffer, (short) 6, (byte) 8);
        else if (buffer[1] == 2) verify(buffer);
        else mode = buffer[5];
    }
}

class Deriving extends Keyed {
    final byte[] chain = new byte[16];

    public static void install(byte[] given, short at, byte length) {
        new Deriving().register();
    }

    void stage(byte[] buffer) {
        key.getKey(buffer, (short) 0);
        Util.arrayCopyNonAtomic(chain, (short) 0, buffer, (short) 16, (short) 16);
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        stage(buffer);
        stage(work);
        Util.arrayFillNonAtomic(work, (short) 0, (short) 32, (byte) 0);
        apdu.setOutgoingAndSend((short) 0, (short) 32);
    }
}

class Allocating extends Keyed {
    public static void install(byte[] given, short at, byte length) {
        new Allocating().register();
    }

    public void process(APDU apdu) {
        Object[] buffers = {apdu.getBuffer()};
        key.getKey((byte[]) buffers[0], (short) 0);
    }
}
