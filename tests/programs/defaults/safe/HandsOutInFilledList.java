// What the entry adds to its argument gives nothing secret.
// policy: secret HandsOutInFilledList.secret; entry HandsOutInFilledList.run; sink Out.put;
// runs: never (only the caller of the entry can make the call)
import java.util.*;

public class HandsOutInFilledList {
    static int secret;

    public static void run(List<Token> tokens) {
        tokens.add(new Token());
    }

    public static class Token {
        public int value() {
            return 7;
        }
    }
}
