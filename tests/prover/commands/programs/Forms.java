import javacard.framework.*;

/** Each applet picks its commands in another way. The tests ask which reach the empty methods. */
abstract class Base extends Applet {
    static void first() {}
    static void second() {}
    static void other() {}
}

class Switched extends Base {
    public void process(APDU apdu) {
        if (selectingApplet()) { first(); return; }
        switch (apdu.getBuffer()[ISO7816.OFFSET_INS]) {
            case 0x20:
            case (byte) 0xA4: second(); break;
            default: other();
        }
    }
}

class Masked extends Base {
    public void process(APDU apdu) {
        short ins = (short) (apdu.getBuffer()[1] & 0xFF);
        if ((ins & 0xFE) == 0xB0) first();
        if (ins >= 0xFD) second();
    }
}

class Remembered extends Base {
    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        boolean signs = buffer[1] == 0x2A || buffer[1] == 0x2B;
        boolean reads = isRead(buffer);
        buffer[1] = 0;
        if (signs) first();
        if (reads) second();
    }
    static boolean isRead(byte[] buffer) { return buffer[1] == 0x30; }
}

class Passed extends Base {
    public void process(APDU apdu) {
        byte ins = apdu.getBuffer()[1];
        only(ins, (byte) 1, (byte) 2);
        run(ins == 1);
    }
    static void only(byte ins, byte one, byte two) {
        if (ins != one && ins != two) ISOException.throwIt(ISO7816.SW_INS_NOT_SUPPORTED);
    }
    static void run(boolean isFirst) { if (isFirst) first(); else second(); }
}

class WithClass extends Base {
    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        if (Util.getShort(buffer, ISO7816.OFFSET_CLA) == (short) 0x8010) first();
        else other();
        if (Util.makeShort(buffer[1], buffer[2]) == (short) 0xCA00) second();
    }
}

class Unwrapped extends Base {
    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        if (buffer[1] == 0x82 - 256) unwrap(buffer);
        if (buffer[1] == 0x10) first();
    }
    static void unwrap(byte[] to) { Util.arrayCopy(to, (short) 5, to, (short) 0, (short) 9); }
}

class DataOnly extends Base {
    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        apdu.setIncomingAndReceive();
        buffer[0] = 0;
        Util.arrayFillNonAtomic(buffer, ISO7816.OFFSET_CDATA, (short) 4, (byte) 0);
        if (buffer[1] == 0x10) first();
    }
}

class Aliased extends Base {
    byte[] own = new byte[8];
    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        (buffer[2] == 0 ? buffer : own)[buffer[3]] = 0x10;
        if (buffer[1] == 0x10) first();
    }
}

class Caught extends Base {
    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        try {
            if (buffer[1] == 5) spoil(buffer);
        } catch (ISOException e) {
            if (buffer[1] == 6) first();
        }
    }
    static void spoil(byte[] buffer) { buffer[1] = buffer[5]; ISOException.throwIt((short) 1); }
}

class Looping extends Base {
    public void process(APDU apdu) {
        byte ins = apdu.getBuffer()[1];
        if (ins == 7) down((short) 100);
        for (short i = 0; i < 300; i++) if (i == ins) second();
    }
    static void down(short n) { if (n == 0) first(); else down((short) (n - 1)); }
}
