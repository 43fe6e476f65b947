// policy: secret IndexSetOnAnError.secret; entry IndexSetOnAnError.run; sink Out.put;
// runs: never (it needs a class that fails to link)
public class IndexSetOnAnError {
    static int secret;
    private static int start;

    static class Extra {}

    public static void run(int input) {
        Object found = null;
        try {
            found = Extra.class;
        } catch (NoClassDefFoundError e) {
            start = 7;
        }
        byte[] table = new byte[8];
        table[start + (secret & 3)] = 1; // LEAK
    }
}
