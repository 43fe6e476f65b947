package crowded;

import javacard.framework.*;

/** A package's proof can show only 21 fields not to be null. It needs the last one here. */
public class Crowded extends Applet {
    private final byte[] a = new byte[1], b = new byte[1], c = new byte[1], d = new byte[1];
    private final byte[] e = new byte[1], f = new byte[1], g = new byte[1], h = new byte[1];
    private final byte[] i = new byte[1], j = new byte[1], k = new byte[1], l = new byte[1];
    private final byte[] m = new byte[1], n = new byte[1], o = new byte[1], p = new byte[1];
    private final byte[] q = new byte[1], r = new byte[1], s = new byte[1], t = new byte[1];
    private final byte[] u = new byte[1], v = new byte[1];
    private final byte[] table = new byte[8];
    private byte state;

    public static void install(byte[] bytes, short at, byte length) {
        new Crowded().register();
    }

    public void process(APDU apdu) {
        if (state > 0) {
            state = table[(short) (state & 7)];
        }
    }
}
