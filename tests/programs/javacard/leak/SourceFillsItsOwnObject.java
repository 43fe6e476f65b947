// The source fills in a field of its own object, which is then sent.
// policy: source cases.SourceFillsItsOwnObject.Reading.sample;
package cases;

import javacard.framework.*;

public class SourceFillsItsOwnObject extends Applet {
    private final byte[] wires = new byte[4];

    private SourceFillsItsOwnObject(byte[] params, short offset) {
        Util.arrayCopy(params, offset, wires, (short) 0, (short) 4);
    }

    public static void install(byte[] params, short offset, byte length) {
        offset += (short) (params[offset] + 1);
        offset += (short) (params[offset] + 1);
        new SourceFillsItsOwnObject(params, (short) (offset + 1)).register();
    }

    public void process(APDU apdu) {
        if (selectingApplet()) {
            return;
        }
        byte[] buffer = apdu.getBuffer();
        Reading reading = new Reading();
        reading.sample(wires);
        Util.setShort(buffer, (short) 0, reading.value); // LEAK
        apdu.setOutgoingAndSend((short) 0, (short) 2);
    }

    static final class Reading {
        short value;

        void sample(byte[] wires) {
            value = Util.getShort(wires, (short) 0);
        }
    }
}
