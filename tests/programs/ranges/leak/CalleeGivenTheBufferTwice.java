// The callee writes over a part of the key, and the reply takes in the rest.
// policy: declassify Cipher.doFinal in cases.CalleeGivenTheBufferTwice.check because "a check value";
// policy: secret cases.CalleeGivenTheBufferTwice.spare;
package cases;

import javacard.framework.*;
import javacard.security.*;
import javacardx.crypto.*;

public class CalleeGivenTheBufferTwice extends Applet {
    private static final short ZERO = 0, SIZE = 16, PARKED = 32;
    private static final byte[] BLOCK = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0};
    private final AESKey tried = build();
    private final RandomData random = RandomData.getInstance(RandomData.ALG_SECURE_RANDOM);
    private final Cipher cipher = Cipher.getInstance(Cipher.ALG_AES_BLOCK_128_ECB_NOPAD, false);
    private final byte[] spare = new byte[SIZE];

    public static void install(byte[] parameters, short offset, byte length) {
        new CalleeGivenTheBufferTwice().register();
    }

    private static AESKey build() {
        return (AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, KeyBuilder.LENGTH_AES_128, false);
    }

    private void check(byte[] key, short from, byte[] out, short to) {
        tried.setKey(key, from);
        cipher.init(tried, Cipher.MODE_ENCRYPT);
        cipher.doFinal(BLOCK, ZERO, SIZE, out, to);
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        short to = (short) (PARKED + (buffer[ISO7816.OFFSET_P1] & 15));
        random.generateData(buffer, PARKED, SIZE); // LEAK
        check(buffer, PARKED, buffer, to);
        check(spare, ZERO, buffer, ZERO);
        apdu.setOutgoingAndSend(PARKED, SIZE);
    }
}
