// One field has two constants.
// policy: secret StoreThroughSubclass.secret; entry StoreThroughSubclass.run; sink Out.put; flows faults;
public class StoreThroughSubclass {
    static int secret;

    static class Box {
        int value, other;
        Box next;
    }

    static class Crate extends Box {}

    public static void run(int input) {
        Crate crate = new Crate();
        Box box = crate;
        box.value = input;
        crate.other = secret;
        Out.put(box.value);
    }
}
