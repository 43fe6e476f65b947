package lamp;

import javacard.framework.APDU;
import javacard.framework.Applet;

public class Green extends Applet {
    public static void install(byte[] parameters, short offset, byte length) {
        new Green().register();
    }

    public void process(APDU apdu) {}
}
