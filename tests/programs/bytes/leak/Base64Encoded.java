// Encoding hides nothing.
// policy: secret Base64Encoded.secret; entry Base64Encoded.run; sink Out.put; infer secrets; flows faults;
import java.util.Base64;

public class Base64Encoded {
    static int secret;

    static String note;

    public static void run(int input) {
        note = Base64.getEncoder().encodeToString(new byte[] {(byte) secret});
        String plain = Base64.getEncoder().encodeToString(new byte[] {(byte) input});
        Out.put(note.hashCode());
    }
}
