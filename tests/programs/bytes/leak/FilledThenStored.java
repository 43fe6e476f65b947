// An array is filled with the secret, stored, and output.
// policy: secret FilledThenStored.secret; entry FilledThenStored.run; sink Out.put; infer secrets; flows faults;
import java.nio.ByteBuffer;

public class FilledThenStored {
    static int secret;

    static byte[] plain, packed;

    public static void run(int input) {
        byte[] bytes = new byte[1];
        bytes[0] = (byte) secret;
        plain = bytes;
        packed = ByteBuffer.allocate(4).putInt(secret).array();
        Out.put(packed[3]);
    }
}
