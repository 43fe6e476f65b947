// The secret's digits are never output.
// policy: secret HexFormatted.secret; entry HexFormatted.run; sink Out.put; infer secrets; flows faults;
// release: 17
import java.util.HexFormat;

public class HexFormatted {
    static int secret;

    static String note;

    public static void run(int input) {
        HexFormat hex = HexFormat.of().withUpperCase();
        note = hex.formatHex(new byte[] {(byte) secret});
        Out.put(hex.toHexDigits(input).hashCode());
    }
}
