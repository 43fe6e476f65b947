// A pseudo-random generator passes its seed on.
// policy: secret cases.SeededGenerator.seed;
// policy: secret cases.SeededGenerator.random;
package cases;

import javacard.framework.*;
import javacard.security.*;

public class SeededGenerator extends Applet {
    private final byte[] seed = new byte[16];
    private final RandomData random = RandomData.getInstance(RandomData.ALG_PSEUDO_RANDOM);

    public static void install(byte[] parameters, short offset, byte length) {
        new SeededGenerator().register();
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        random.setSeed(seed, (short) 0, (short) 16);
        random.generateData(buffer, (short) 0, (short) 16); // LEAK
        apdu.setOutgoingAndSend((short) 0, (short) 16);
    }
}
