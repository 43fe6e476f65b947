// The input decides how far a buffer moves.
// policy: secret BufferPosition.secret; entry BufferPosition.run; sink Out.put; infer secrets; flows faults;
import java.nio.ByteBuffer;

public class BufferPosition {
    static int secret;

    public static void run(int input) {
        ByteBuffer buffer = ByteBuffer.allocate(4);
        if (input > 0) {
            buffer.get();
        }
        Out.put(buffer.position());
    }
}
