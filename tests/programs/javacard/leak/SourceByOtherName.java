// `nextBytes` is the later name of `generateData`, the source.
// policy: source javacard.security.RandomData.generateData; secret SourceByOtherName.seed;
// policy: flows implicit;
import javacard.framework.*;
import javacard.security.*;
import javacardx.crypto.*;

public class SourceByOtherName extends Applet {
    RandomData random = RandomData.getInstance(RandomData.ALG_SECURE_RANDOM);
    byte[] seed = new byte[16];

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        random.nextBytes(buffer, (short) 0, (short) 16); // LEAK
        apdu.setOutgoingAndSend((short) 0, (short) 16);
    }
}
