// The second time round, the field holds something else.
// policy: secret StoreRoundLoop.secret; entry StoreRoundLoop.run; sink Out.put; flows faults;
public class StoreRoundLoop {
    static int secret;

    static class Box {
        int value, other;
        Box next;
    }

    public static void run(int input) {
        Box box = new Box();
        box.value = input;
        for (int i = 0; i < 2; i++) {
            box.other = input;
            Out.put(box.value);
            box.value = secret;
        }
    }
}
