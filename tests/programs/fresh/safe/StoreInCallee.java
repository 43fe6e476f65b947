// Between a store and a read comes a call.
// policy: secret StoreInCallee.secret; entry StoreInCallee.run; sink Out.put; flows faults;
public class StoreInCallee {
    static int secret;

    static class Box {
        int value, other;
        Box next;
    }

    static void fill(Box box) {
        box.value = secret;
    }

    public static void run(int input) {
        Box box = new Box();
        fill(box);
        box.value = input;
        Out.put(box.value);
    }
}
