// A label on `kept` settles a leak. One on `scratch` would turn a leak into three.
public class Scratch {
    static int secret, kept, scratch;

    public static void keep() { kept = secret; }

    public static void compute() { scratch = secret; }

    public static void first() { Out.put(scratch); }

    public static void second() { Out.put(scratch + 1); }

    public static void third() { Out.put(scratch + 2); }
}
