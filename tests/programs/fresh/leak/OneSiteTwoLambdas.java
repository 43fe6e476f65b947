// Two lambdas from one call site have captured different numbers.
public class OneSiteTwoLambdas {
    static int secret;

    interface Getter {
        int get();
    }

    public static void run(int input) {
        Getter other = () -> secret;
        Getter first = null, second = null;
        for (int i = 0; i < 2; i++) {
            int copy = i;
            Getter made = () -> copy;
            if (i == 0) first = made;
            else second = made;
        }
        Out.put((secret > 0 ? first : second).get());
    }
}
