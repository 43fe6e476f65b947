// Bulk transfers carry the bytes, in a direct buffer too.
// policy: secret BufferBulkCopy.secret; entry BufferBulkCopy.run; sink Out.put; infer secrets; flows faults;
import java.nio.ByteBuffer;

public class BufferBulkCopy {
    static int secret;

    public static void run(int input) {
        ByteBuffer hidden = ByteBuffer.allocateDirect(1), plain = ByteBuffer.allocateDirect(1);
        hidden.put(new byte[] {(byte) secret}).flip();
        ByteBuffer copy = ByteBuffer.allocate(1).put(hidden);
        byte[] shown = new byte[1];
        copy.rewind();
        copy.get(shown);
        Out.put(shown[0]);
    }
}
