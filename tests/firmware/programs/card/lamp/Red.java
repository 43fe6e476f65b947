package lamp;

import javacard.framework.APDU;
import javacard.framework.Applet;

public class Red extends Applet {
    public static void install(byte[] parameters, short offset, byte length) {
        new Red().register();
    }

    public void process(APDU apdu) {}
}
