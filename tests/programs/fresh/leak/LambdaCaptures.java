// One call site makes the lambda, and what it captured still counts.
public class LambdaCaptures {
    static int secret;

    interface Getter {
        int get();
    }

    public static void run(int input) {
        int copy = secret;
        Getter other = () -> secret, getter = () -> copy;
        Out.put(getter.get());
    }
}
