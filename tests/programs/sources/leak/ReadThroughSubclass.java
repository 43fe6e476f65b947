// What a FileInputStream reads, where the source is named in InputStream, is printed.
// policy: secret ReadThroughSubclass.secret; entry ReadThroughSubclass.run; sink Out.put;
// policy: source java.io.InputStream.read;
// policy: flows implicit;
// runs: never (it reads a file)
import java.io.*;

public class ReadThroughSubclass {
    static int secret;

    public static void run(int input) throws IOException {
        FileInputStream file = new FileInputStream("key");
        int value = 0;
        try {
            value = file.read();
        } catch (Throwable failure) {
            value = -1;
        }
        Out.put(value); // LEAK
    }
}
