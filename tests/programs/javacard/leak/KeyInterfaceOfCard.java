// Nothing here implements this type of key, so the card does, and `export` may copy the key.
// load file: no leak (a card's own classes cannot implement an interface that it loads)
import javacard.framework.*;
import javacard.security.*;
import javacardx.crypto.*;

public class KeyInterfaceOfCard extends Applet {
    interface Vendor extends AESKey {
        void export(byte[] buffer);
    }

    Vendor held;

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        held.export(buffer); // LEAK
        apdu.setOutgoingAndSend((short) 0, (short) 16);
    }
}
