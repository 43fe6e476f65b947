// A constructor links its object to another through an alias of `this`.
// policy: secret ConstructorLinksByAlias.secret; entry ConstructorLinksByAlias.run; sink Out.put; flows faults;
public class ConstructorLinksByAlias {
    static int secret;

    static class Box {
        int value;
        Box next;

        Box() {}

        Box(Box holder, Box given, int number) {
            holder.next = this;
            holder.next.next = given;
            next.value = number;
        }
    }

    public static void run(int input) {
        Box shown = new Box();
        Box box = new Box(new Box(), shown, secret);
        box.value = 0;
        Out.put(shown.value);
    }
}
