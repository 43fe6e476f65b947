// What a BufferedReader reads from a source is printed.
// policy: secret ReadThroughReader.secret; entry ReadThroughReader.run; sink Out.put;
// policy: source java.io.Reader.read;
// policy: flows implicit;
// runs: never (it reads a file)
import java.io.*;

public class ReadThroughReader {
    static int secret;

    public static void run(int input) throws IOException {
        BufferedReader lines = new BufferedReader(new FileReader("key"));
        int value = 0;
        try {
            value = lines.readLine().length();
        } catch (Throwable failure) {
            value = -1;
        }
        Out.put(value); // LEAK
    }
}
