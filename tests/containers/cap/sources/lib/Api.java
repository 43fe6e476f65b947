package lib;

/** It gives the methods of Base new tokens. */
public interface Api extends Base {
    short zeta(byte[] bytes, short at);

    void alpha();

    int wide(int x, short y);
}
