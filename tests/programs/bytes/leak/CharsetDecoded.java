// Decoded text holds its bytes.
// policy: secret CharsetDecoded.secret; entry CharsetDecoded.run; sink Out.put; infer secrets; flows faults;
import java.nio.charset.StandardCharsets;

public class CharsetDecoded {
    static int secret;

    static String note;

    public static void run(int input) {
        note = new String(new byte[] {(byte) secret}, StandardCharsets.UTF_8);
        Out.put(note.getBytes(StandardCharsets.UTF_8)[0]);
    }
}
