// The buffer wraps another array.
// policy: secret BufferWritesWrappedArray.secret; entry BufferWritesWrappedArray.run; sink Out.put; infer secrets; flows faults;
import java.nio.ByteBuffer;

public class BufferWritesWrappedArray {
    static int secret;

    public static void run(int input) {
        byte[] shown = new byte[4], other = new byte[4];
        ByteBuffer.wrap(other).putInt(secret);
        Out.put(shown[3]);
    }
}
