package vault;

import ifverifier.annotations.Secret;
import javacard.framework.*;

public class Vault extends Applet {
    @Secret private final byte[] seed = new byte[8];
    private final byte[] name = new byte[8];

    public static void install(byte[] bytes, short at, byte length) {
        new Vault().register();
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        copy(name, buffer);
        short one = 1;
        buffer[1] = pick(one, one, one, one, one, one, one, one, one, one, one, one, one, one, one,
                one, one, one);
        if (buffer[2] == 1) {
            copy(seed, buffer); // LEAK
        }
        apdu.setOutgoingAndSend((short) 0, (short) 8);
    }

    private static void copy(byte[] from, byte[] to) {
        Util.arrayCopy(from, (short) 0, to, (short) 0, (short) 8);
    }

    /** An outline can say of only 16 parameters that they are numbers. */
    private byte pick(short a, short b, short c, short d, short e, short f, short g, short h,
            short i, short j, short k, short l, short m, short n, short o, short p, short index,
            short size) {
        byte[] made = new byte[size];
        made[index] = name[index];
        return made[a];
    }
}
