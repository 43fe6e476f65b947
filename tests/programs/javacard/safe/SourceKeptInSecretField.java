// The source fills in its own object, and the reading goes only to a secret field.
// policy: source cases.SourceKeptInSecretField.Reading.sample;
// policy: secret cases.SourceKeptInSecretField.last;
package cases;

import javacard.framework.*;

public class SourceKeptInSecretField extends Applet {
    private final byte[] wires = new byte[4];
    private short last;

    private SourceKeptInSecretField(byte[] params, short offset) {
        Util.arrayCopy(params, offset, wires, (short) 0, (short) 4);
    }

    public static void install(byte[] params, short offset, byte length) {
        offset += (short) (params[offset] + 1);
        offset += (short) (params[offset] + 1);
        new SourceKeptInSecretField(params, (short) (offset + 1)).register();
    }

    public void process(APDU apdu) {
        if (selectingApplet()) {
            return;
        }
        byte[] buffer = apdu.getBuffer();
        Reading reading = new Reading();
        reading.sample(wires);
        last = reading.value;
        buffer[0] = 1;
        apdu.setOutgoingAndSend((short) 0, (short) 1);
    }

    static final class Reading {
        short value;

        void sample(byte[] wires) {
            value = Util.getShort(wires, (short) 0);
        }
    }
}
