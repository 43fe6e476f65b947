package kit;

import javacard.framework.Shareable;

public interface Till extends Shareable {
    short balance();
}
