// A hash of a secret is secret.
// policy: secret DigestOfSecret.secret; entry DigestOfSecret.run; sink Out.put; infer secrets; flows faults;
import java.security.MessageDigest;

public class DigestOfSecret {
    static int secret;

    public static void run(int input) throws Exception {
        MessageDigest hidden = MessageDigest.getInstance("SHA-256");
        MessageDigest plain = MessageDigest.getInstance("SHA-256");
        hidden.update((byte) secret);
        byte[] hash = hidden.digest(new byte[] {(byte) input});
        Out.put(hash[0]);
    }
}
