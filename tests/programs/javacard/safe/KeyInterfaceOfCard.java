// The program implements its own type of PIN, so its code says what `export` does.
import javacard.framework.*;
import javacard.security.*;
import javacardx.crypto.*;

public class KeyInterfaceOfCard extends Applet {
    interface Vendor extends PIN {
        void export(byte[] buffer);
    }

    static class Own extends OwnerPIN implements Vendor {
        Own() {
            super((byte) 3, (byte) 8);
        }

        public void export(byte[] buffer) {
            buffer[0] = 1;
        }
    }

    Vendor held = new Own();

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        held.export(buffer);
        apdu.setOutgoingAndSend((short) 0, (short) 16);
    }
}
