package cases;

import javacard.framework.Shareable;

public interface Keys extends Shareable {
    void put(byte[] in, short at);
}
