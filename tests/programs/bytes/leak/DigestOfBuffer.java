// A digest takes a buffer's bytes, and writes its hash to an array.
// policy: secret DigestOfBuffer.secret; entry DigestOfBuffer.run; sink Out.put; infer secrets; flows faults;
import java.nio.ByteBuffer;
import java.security.MessageDigest;

public class DigestOfBuffer {
    static int secret;

    public static void run(int input) throws Exception {
        ByteBuffer hidden = ByteBuffer.allocate(4).putInt(0, secret), plain = ByteBuffer.allocate(4);
        MessageDigest digest = MessageDigest.getInstance("SHA-256");
        digest.update(hidden);
        byte[] hash = new byte[32];
        digest.digest(hash, 0, 32);
        Out.put(hash[0]);
    }
}
