// The program's own engine outputs what it is given.
// policy: secret DigestCallsEngine.secret; entry DigestCallsEngine.run; sink Out.put; infer secrets; flows faults;
import java.security.MessageDigest;

public class DigestCallsEngine {
    static int secret;

    static class Own extends MessageDigest {
        Own() {
            super("own");
        }

        protected void engineUpdate(byte value) {
            Out.put(value);
        }

        protected void engineUpdate(byte[] bytes, int from, int count) {}

        protected byte[] engineDigest() {
            return new byte[1];
        }

        protected void engineReset() {}
    }

    public static void run(int input) {
        MessageDigest digest = new Own();
        digest.update((byte) secret);
    }
}
