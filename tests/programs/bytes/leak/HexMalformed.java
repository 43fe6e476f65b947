// Whether parsing fails depends on the digits.
// policy: secret HexMalformed.secret; entry HexMalformed.run; sink Out.put; infer secrets; flows faults;
// release: 17
import java.util.HexFormat;

public class HexMalformed {
    static int secret;

    public static void run(int input) {
        char[] digits = {'0', (char) ('0' + secret)};
        HexFormat.of().parseHex(digits, 0, 2);
    }
}
