// An element of a raw list gives nothing secret.
// policy: secret HandsOutRawList.secret; entry HandsOutRawList.run; sink Out.put;
// runs: never (only the caller of the entry can make the call)
import java.util.*;

public class HandsOutRawList {
    static int secret;

    public static List run(int input) {
        return Collections.singletonList(new Token());
    }

    public static class Token {
        public int value() {
            return 7;
        }
    }
}
