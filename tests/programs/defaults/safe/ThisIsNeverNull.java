// `this` is used under a secret condition, which cannot fail.
// policy: secret ThisIsNeverNull.secret; entry ThisIsNeverNull.run; sink Out.put;
// policy: secret ThisIsNeverNull.count;
public class ThisIsNeverNull {
    static int secret;
    static ThisIsNeverNull other;
    int count;

    public static void run(int input) {
        new ThisIsNeverNull().step();
    }

    void step() {
        if (secret == 1) {
            add();
        }
    }

    private void add() {
        count++;
    }
}
