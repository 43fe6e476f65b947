// The load is in bounds, but the firewall can stop it, so its handler can run.
// policy: secret HandlerOfASafeAccess.index;
import javacard.framework.*;
import javacard.security.*;

public class HandlerOfASafeAccess extends Applet {
    private final byte[] work = JCSystem.makeTransientByteArray((short) 8, JCSystem.CLEAR_ON_DESELECT);
    private final byte[] log = new byte[16];
    private final AESKey key = (AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, (short) 128, false);
    private byte index;

    public static void install(byte[] given, short at, byte length) {
        new HandlerOfASafeAccess().register();
    }

    public void process(APDU apdu) {
        byte[] table = work;
        byte at = index;
        try {
            at = table[at & 7];
        } catch (SecurityException e) {
            key.getKey(log, (short) 0); // LEAK
        }
        index = at;
    }
}
