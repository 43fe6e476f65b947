// Reading secret bytes at a public index does not fail on them.
// policy: secret BufferIndex.secret; entry BufferIndex.run; sink Out.put; infer secrets; flows faults;
import java.nio.ByteBuffer;

public class BufferIndex {
    static int secret;

    static int kept;

    public static void run(int input) {
        byte[] bytes = {(byte) secret, 0};
        kept = ByteBuffer.wrap(bytes).get(input);
    }
}
