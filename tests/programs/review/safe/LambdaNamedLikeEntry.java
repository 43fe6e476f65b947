// A lambda has the name and type of an entry, but no lambda can implement a class's method.
// policy: flows implicit;
// policy: secret LambdaNamedLikeEntry.secret, LambdaNamedLikeEntry.kept;
// policy: entry LambdaNamedLikeEntry.run, LambdaNamedLikeEntry.get; sink Out.put;
public class LambdaNamedLikeEntry {
    static int secret, kept;

    interface Getter {
        int get();
    }

    public static int get() {
        return 0;
    }

    public static void run(int input) {
        Getter getter = () -> secret;
        kept = getter.get();
    }
}
