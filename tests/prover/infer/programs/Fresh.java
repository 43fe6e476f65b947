// Each method fills a new array with the secret, and then stores it in an object's field.
public class Fresh {
    static class Box {
        byte[] direct, returned, set, built, nested[];
        int count;

        Box() {}

        Box(byte[] bytes) { built = bytes; }

        void set(byte[] bytes) { set = bytes; }
    }

    static byte secret;
    static byte[] secrets = new byte[4];
    static Box box = new Box();

    static byte[] filled() { return new byte[] {secret}; }

    public static void direct() {
        byte[] bytes = new byte[4];
        System.arraycopy(secrets, 0, bytes, 0, 4);
        box.direct = bytes;
        Out.put(box.count);
    }

    public static void returned() {
        box.returned = filled();
        Out.put(box.count);
    }

    public static void set() {
        byte[] bytes = new byte[1];
        bytes[0] = secret;
        box.set(bytes);
        Out.put(box.count);
    }

    public static void built() {
        box = new Box(filled());
        Out.put(box.count);
    }

    public static void nested() {
        byte[] bytes = filled();
        box.nested[0] = bytes;
        Out.put(box.count);
    }
}
