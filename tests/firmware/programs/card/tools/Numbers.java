package tools;

public class Numbers {
    public static short next(short number) {
        return (short) (number + 1);
    }
}
