// A line is read from the source, and not shown.
// policy: entry ReadAsLines.run; sink Out.put; flows explicit;
// policy: source java.io.BufferedReader.readLine;
// runs: never (it reads a file)
import java.io.*;

public class ReadAsLines {
    public static void run(int input) throws IOException {
        BufferedReader reader = new BufferedReader(new StringReader("key"));
        reader.readLine();
        Out.put(input);
    }
}
