// Formatting a box under a secret condition calls nothing back.
// policy: secret FormatOfObject.secret; entry FormatOfObject.run; sink Out.put;
// policy: secret FormatOfObject.text; flows implicit;
public class FormatOfObject {
    static int secret;
    static String text;

    public static void run(int input) {
        if (secret == 1) {
            text = String.format("%s", Integer.valueOf(input));
        }
    }

    static class Loud {
        public String toString() {
            Out.put(1);
            return "";
        }
    }
}
