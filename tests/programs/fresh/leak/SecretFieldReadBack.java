// A secret field counts as a secret, whatever was just put in it.
// policy: secret SecretFieldReadBack.secret; entry SecretFieldReadBack.run; sink Out.put; secret SecretFieldReadBack.Box.value; flows faults;
// runs: same (the secret field is given a public value)
public class SecretFieldReadBack {
    static int secret;

    static class Box {
        int value, other;
        Box next;
    }

    public static void run(int input) {
        Box box = new Box();
        box.value = input;
        Out.put(box.value);
    }
}
