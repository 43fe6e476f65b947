// A constructor writes a secret, and can reach only what it is given.
// policy: secret AddedAfterConstructor.secret; entry AddedAfterConstructor.run; sink Out.put; flows faults;
public class AddedAfterConstructor {
    static int secret;

    static class Box {
        int value;
        Box next;

        Box() {}

        Box(Box given, int number) {
            next = given;
            next.value = number;
        }
    }

    public static void run(int input) {
        Box later = new Box();
        Box box = new Box(new Box(), secret);
        box.next = later;
        Out.put(later.value);
    }
}
