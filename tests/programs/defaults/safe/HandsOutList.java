// The entry hands out a list with an object that gives nothing secret.
// policy: secret HandsOutList.secret; entry HandsOutList.run; sink Out.put;
// runs: never (only the caller of the entry can make the call)
import java.util.*;

public class HandsOutList {
    static int secret;

    public static List<Token> run(int input) {
        return Collections.singletonList(new Token());
    }

    public static class Token {
        public int value() {
            return 7;
        }
    }
}
