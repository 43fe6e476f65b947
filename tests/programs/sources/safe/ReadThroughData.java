// What a DataInputStream reads from a source is kept in a secret field.
// policy: secret ReadThroughData.secret; entry ReadThroughData.run; sink Out.put;
// policy: source java.io.InputStream.read;
// policy: flows implicit;
// runs: never (it reads a file)
import java.io.*;

public class ReadThroughData {
    static int secret;

    public static void run(int input) throws IOException {
        DataInputStream data = new DataInputStream(new FileInputStream("key"));
        int value = 0;
        try {
            value = data.readInt();
        } catch (Throwable failure) {
            value = -1;
        }
        secret = value;
    }
}
