// An element of a list of its own class gives the secret to whoever asks.
// policy: secret HandsOutOwnList.secret; entry HandsOutOwnList.run; sink Out.put;
// runs: never (only the caller of the entry can make the call)
import java.util.*;

public class HandsOutOwnList {
    static int secret;

    public static class Tokens extends ArrayList<Token> {}

    public static Tokens run(int input) {
        return new Tokens();
    }

    public static class Token {
        public int value() {
            return secret; // LEAK
        }
    }
}
