// A field of a new object is written under a secret condition.
// policy: secret NewIsNotNull.secret; entry NewIsNotNull.run; sink Out.put; flows faults;
public class NewIsNotNull {
    static int secret;

    static class Box {
        int value, other;
        Box next;
    }

    public static void run(int input) {
        Box box = input > 1 ? new Box() : new Box();
        if (secret > 0) box.value = 1;
    }
}
