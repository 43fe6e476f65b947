public class Many {
    private static int pin, a, b, kept;

    public static int far() { return 1 + first(); }
    public static int farther() { return 2 + second(); }
    public static int near() { return pin; }
    public static int safe() { return 0; }

    private static int first() { return pin; }
    private static int second() { return first(); }

    public static void keep() {
        kept = a;
        kept = b;
    }

    public static void show() {
        send(read());
        send(read() + 1);
        send(read() + 2);
        send(read() + 3);
    }

    private static int read() { return kept; }
    static void send(int value) {}
}
