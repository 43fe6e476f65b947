// Formatting an object under a secret condition calls its toString, which prints.
// policy: secret FormatOfObject.secret; entry FormatOfObject.run; sink Out.put;
// policy: secret FormatOfObject.text; flows implicit;
public class FormatOfObject {
    static int secret;
    static String text;

    public static void run(int input) {
        if (secret == 1) {
            text = String.format("%s", new Loud());
        }
    }

    static class Loud {
        public String toString() {
            Out.put(1);
            return "";
        }
    }
}
