// Another object is used under a secret condition, and it may be null.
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
            other.add(); // LEAK
        }
    }

    private void add() {
        count++;
    }
}
