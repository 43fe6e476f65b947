// The secret chooses the order of the bytes.
// policy: secret BufferOrder.secret; entry BufferOrder.run; sink Out.put; infer secrets; flows faults;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

public class BufferOrder {
    static int secret;

    public static void run(int input) {
        ByteBuffer shown = ByteBuffer.allocate(4), other = ByteBuffer.allocate(4);
        ByteOrder big = ByteOrder.BIG_ENDIAN, little = ByteOrder.LITTLE_ENDIAN;
        shown.order(secret > 0 ? big : little);
        Out.put(shown.putInt(1).get(0));
    }
}
