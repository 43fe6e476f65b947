package kit;

public class Meter {
    public static short read() {
        return 0;
    }

    public static boolean isBelow(short first, short second) {
        return first < second;
    }
}
