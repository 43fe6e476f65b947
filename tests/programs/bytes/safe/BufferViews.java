// The views are of different buffers.
// policy: secret BufferViews.secret; entry BufferViews.run; sink Out.put; infer secrets; flows faults;
import java.nio.ByteBuffer;

public class BufferViews {
    static int secret;

    public static void run(int input) {
        ByteBuffer first = ByteBuffer.allocate(4), second = ByteBuffer.allocate(4);
        ByteBuffer view = first.asReadOnlyBuffer();
        second.slice().duplicate().put(0, (byte) secret);
        Out.put(view.get(0));
    }
}
