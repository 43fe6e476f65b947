// A put does not fail on the value that it is given.
// policy: secret BufferOverflows.secret; entry BufferOverflows.run; sink Out.put; infer secrets; flows faults;
import java.nio.BufferOverflowException;
import java.nio.ByteBuffer;

public class BufferOverflows {
    static int secret;

    public static void run(int input) {
        ByteBuffer buffer = ByteBuffer.allocate(8);
        buffer.limit(input & 7);
        try {
            buffer.putInt(secret);
        } catch (BufferOverflowException full) {
            Out.put(1);
        }
    }
}
