// The text that is decoded is public.
// policy: secret Base64Malformed.secret; entry Base64Malformed.run; sink Out.put; infer secrets; flows faults;
import java.util.Base64;

public class Base64Malformed {
    static int secret;

    public static void run(int input) {
        byte[] text = {'A', (byte) ('A' - input)};
        try {
            Base64.getDecoder().decode(text);
        } catch (IllegalArgumentException malformed) {
            Out.put(1);
        }
    }
}
