package notes;

import javacard.framework.*;

public class Notes extends Applet {
    private static final byte[] note = new byte[8];
    private static final byte[] NAME = {1, 2};

    public static void install(byte[] bytes, short at, byte length) {
        new Notes().register();
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        if (buffer[1] == 2) {
            Util.arrayCopy(buffer, (short) 5, note, (short) 0, (short) 8);
        }
        apdu.sendBytesLong(buffer[2] == 0 ? note : NAME, (short) 0, (short) 2);
    }
}
