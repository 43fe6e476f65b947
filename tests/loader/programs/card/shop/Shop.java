package shop;

import javacard.framework.APDU;
import javacard.framework.Applet;

public class Shop extends Applet {
    public static void install(byte[] bytes, short offset, byte length) {
        new Shop().register();
    }

    public void process(APDU apdu) {}
}
