package $card.util;

/** A library. */
public final class Scratch {
    public static byte last;
}
