// A field is given a public value, and read back.
// policy: secret FieldOverwritten.secret; entry FieldOverwritten.run; sink Out.put; flows faults;
public class FieldOverwritten {
    static int secret;

    static class Box {
        int value, other;
        Box next;
    }

    public static void run(int input) {
        Box box = new Box();
        box.value = secret;
        box.value = input;
        Out.put(box.value);
    }
}
