// What is put in a mapped buffer is written to its file.
// policy: secret BufferMapped.secret; entry BufferMapped.run; sink Out.put; infer secrets; flows faults;
// runs: never (it writes a file)
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Paths;
import java.nio.file.StandardOpenOption;

public class BufferMapped {
    static int secret;

    public static void run(int input) throws Exception {
        FileChannel file = FileChannel.open(
                Paths.get("shown"), StandardOpenOption.READ, StandardOpenOption.WRITE);
        ByteBuffer mapped = file.map(FileChannel.MapMode.READ_WRITE, 0, 4);
        ByteBuffer own = ByteBuffer.allocate(4);
        mapped.putInt(0, secret);
    }
}
