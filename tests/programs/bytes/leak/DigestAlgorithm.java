// The secret chooses an algorithm that may not exist.
// policy: secret DigestAlgorithm.secret; entry DigestAlgorithm.run; sink Out.put; infer secrets; flows faults;
import java.security.MessageDigest;

public class DigestAlgorithm {
    static int secret;

    public static void run(int input) throws Exception {
        MessageDigest.getInstance(secret > 0 ? "SHA-256" : "none").update((byte) secret);
    }
}
