// The input chooses whether the buffer can be written.
// policy: secret BufferReadOnly.secret; entry BufferReadOnly.run; sink Out.put; infer secrets; flows faults;
import java.nio.ByteBuffer;

public class BufferReadOnly {
    static int secret;

    public static void run(int input) {
        ByteBuffer buffer = ByteBuffer.allocate(4).putInt(secret);
        (input > 0 ? buffer : buffer.asReadOnlyBuffer()).array();
    }
}
