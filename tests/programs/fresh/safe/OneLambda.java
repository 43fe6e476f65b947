// Two lambdas have one interface.
public class OneLambda {
    static int secret;

    interface Getter {
        int get();
    }

    public static void run(int input) {
        Getter hidden = () -> secret, shown = () -> 3;
        hidden.get();
        Out.put(shown.get());
    }
}
