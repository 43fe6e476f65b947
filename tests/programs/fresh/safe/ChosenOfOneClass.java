// A secret picks between two objects of one class.
public class ChosenOfOneClass {
    static int secret;

    static class Box {
        int value, other;
        Box next;

        void mark() {
            value = 1;
        }
    }

    public static void run(int input) {
        Box first = new Box(), second = new Box();
        (input > 0 ? first : second).mark();
        Out.put(first.value);
    }
}
