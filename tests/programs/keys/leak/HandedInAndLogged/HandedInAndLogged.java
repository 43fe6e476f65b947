// Another applet hands in a key, which is set and then copied to a record that is sent.
package cases;

import javacard.framework.*;
import javacard.security.*;

public class HandedInAndLogged extends Applet implements Keys {
    private final AESKey key =
            (AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, KeyBuilder.LENGTH_AES_128, false);
    private final byte[] log = new byte[16];

    public static void install(byte[] parameters, short offset, byte length) {
        new HandedInAndLogged().register();
    }

    public Shareable getShareableInterfaceObject(AID client, byte parameter) {
        return this;
    }

    public void put(byte[] in, short at) {
        if (at < 0 || at > 64) {
            return;
        }
        key.setKey(in, at);
        Util.arrayCopyNonAtomic(in, at, log, (short) 0, (short) 16); // LEAK
    }

    public void process(APDU apdu) {
        Util.arrayCopyNonAtomic(log, (short) 0, apdu.getBuffer(), (short) 0, (short) 16);
        apdu.setOutgoingAndSend((short) 0, (short) 16);
    }
}
