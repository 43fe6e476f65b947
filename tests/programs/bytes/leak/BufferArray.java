// The array of a buffer holds what was put.
// policy: secret BufferArray.secret; entry BufferArray.run; sink Out.put; infer secrets; flows faults;
import java.nio.ByteBuffer;

public class BufferArray {
    static int secret;

    public static void run(int input) {
        byte[] packed = ByteBuffer.allocate(8).putInt(secret).putInt(input).array();
        Out.put(packed[3]);
    }
}
