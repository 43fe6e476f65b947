package other;

import javacard.framework.OwnerPIN;

/** Its name is also that of a class in `bank`. */
public class Card {
    OwnerPIN pin = new OwnerPIN((byte) 3, (byte) 4);

    void use(pass.Rides rides, Util util) {
        rides.take();
    }
}

/** Its name is also that of a class in the card's API. */
class Util {
    byte[] scratch;
}
