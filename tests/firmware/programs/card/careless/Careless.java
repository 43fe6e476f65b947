package careless;

import javacard.framework.APDU;
import javacard.framework.Applet;
import javacard.security.AESKey;

public class Careless extends Applet {
    private AESKey key;

    public static void install(byte[] parameters, short offset, byte length) {
        new Careless().register();
    }

    public void process(APDU apdu) {
        key.getKey(apdu.getBuffer(), (short) 0);
        apdu.setOutgoingAndSend((short) 0, (short) 16);
    }
}
