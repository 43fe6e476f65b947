// What an InputStream reads, where the source is named in FileInputStream, is printed.
// policy: secret ReadThroughSuperclass.secret; entry ReadThroughSuperclass.run; sink Out.put;
// policy: source java.io.FileInputStream.read;
// policy: flows implicit;
// runs: never (it reads a file)
import java.io.*;

public class ReadThroughSuperclass {
    static int secret;

    public static void run(int input) throws IOException {
        InputStream file = new FileInputStream("key");
        int value = 0;
        try {
            value = file.read();
        } catch (Throwable failure) {
            value = -1;
        }
        Out.put(value); // LEAK
    }
}
