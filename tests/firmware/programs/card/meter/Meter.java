package meter;

import javacard.framework.APDU;
import javacard.framework.Applet;
import tools.Numbers;

public class Meter extends Applet {
    private short count;

    public static void install(byte[] parameters, short offset, byte length) {
        new Meter().register();
    }

    public void process(APDU apdu) {
        count = Numbers.next(count);
    }
}
