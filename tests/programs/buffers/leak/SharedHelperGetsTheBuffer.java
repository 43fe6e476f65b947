// Each caller gives the helper the APDU buffer. The reply reaches what it has put there.
import javacard.framework.*;
import javacard.security.*;

public class SharedHelperGetsTheBuffer extends Applet {
    private final AESKey key = (AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, (short) 128, false);

    public static void install(byte[] params, short offset, byte length) {
        new SharedHelperGetsTheBuffer().register();
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        fetch(buffer, (short) 16);
        fetch(buffer, (short) 64);
        apdu.setOutgoingAndSend((short) 16, (short) 16);
    }

    private void fetch(byte[] into, short at) {
        key.getKey(into, at); // LEAK
    }
}
