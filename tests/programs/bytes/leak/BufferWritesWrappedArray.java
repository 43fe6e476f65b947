// A buffer writes to the array that it wraps.
// policy: secret BufferWritesWrappedArray.secret; entry BufferWritesWrappedArray.run; sink Out.put; infer secrets; flows faults;
import java.nio.ByteBuffer;

public class BufferWritesWrappedArray {
    static int secret;

    public static void run(int input) {
        byte[] shown = new byte[4], other = new byte[4];
        ByteBuffer.wrap(shown).putInt(secret);
        Out.put(shown[3]);
    }
}
