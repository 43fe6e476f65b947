package lib;

/** Nothing implements it. */
public interface Keyed extends javacard.security.Key {
    short extra(byte[] bytes);
}
