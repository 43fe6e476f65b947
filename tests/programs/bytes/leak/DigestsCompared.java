// Whether two hashes are equal is output.
// policy: secret DigestsCompared.secret; entry DigestsCompared.run; sink Out.put; infer secrets; flows faults;
import java.security.MessageDigest;

public class DigestsCompared {
    static int secret;

    static boolean same;

    public static void run(int input) {
        same = MessageDigest.isEqual(new byte[] {(byte) secret}, new byte[1]);
        Out.put(same ? 1 : 0);
    }
}
