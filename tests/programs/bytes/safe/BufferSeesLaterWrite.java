// The secret goes in another array.
// policy: secret BufferSeesLaterWrite.secret; entry BufferSeesLaterWrite.run; sink Out.put; infer secrets; flows faults;
import java.nio.ByteBuffer;

public class BufferSeesLaterWrite {
    static int secret;

    public static void run(int input) {
        byte[] other = new byte[4];
        ByteBuffer buffer = ByteBuffer.allocate(4);
        byte[] behind = buffer.array();
        other[3] = (byte) secret;
        Out.put(buffer.getInt());
    }
}
