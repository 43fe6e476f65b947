package lib;

/** The converter adds an abstract method for each that it leaves out. */
public abstract class Part implements Api {
    public static final short CONSTANT = 5;
    public static short count = 3;
    public static byte[] buffer;
    protected int big;
    public byte[] data;

    protected Part() {}

    public abstract void hook(short amount);

    void inner() {}

    public void alpha() {
        inner();
        hook((short) 1);
    }

    public static short twice(short value) {
        return (short) (value + value);
    }
}
