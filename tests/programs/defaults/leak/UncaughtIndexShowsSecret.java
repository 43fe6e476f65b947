// The secret indexes a table with no test of its range, and the VM's message quotes the index.
// policy: secret UncaughtIndexShowsSecret.secret; entry UncaughtIndexShowsSecret.run; sink Out.put; infer secrets;
public class UncaughtIndexShowsSecret {
    static int secret;
    static int rate;
    static final int[] RATES = {3, 5, 8};

    public static void run(int input) {
        rate = RATES[secret]; // LEAK
        Out.put(input);
    }
}
