// Between a store and a read comes a store through another name.
// policy: secret StoreThroughAlias.secret; entry StoreThroughAlias.run; sink Out.put; flows faults;
public class StoreThroughAlias {
    static int secret;

    static class Box {
        int value, other;
        Box next;
    }

    public static void run(int input) {
        Box box = new Box(), alias = input > -9 ? box : new Box();
        box.value = input;
        alias.value = secret;
        Out.put(box.value);
    }
}
