// The engine returns a new array.
// policy: secret DigestReturnsEnginesArray.secret; entry DigestReturnsEnginesArray.run; sink Out.put; infer secrets; flows implicit;
import java.security.MessageDigest;

public class DigestReturnsEnginesArray {
    static int secret;

    static byte[] shown = new byte[1];

    static class Own extends MessageDigest {
        Own() {
            super("own");
        }

        protected void engineUpdate(byte value) {}

        protected void engineUpdate(byte[] bytes, int from, int count) {}

        protected byte[] engineDigest() {
            return new byte[1];
        }

        protected void engineReset() {}
    }

    public static void run(int input) {
        MessageDigest digest = new Own();
        byte[] hash = digest.digest();
        if (hash != null && hash.length > 0) {
            hash[0] = (byte) secret;
        }
        Out.put(shown[0]);
    }
}
