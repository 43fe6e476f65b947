package com.example.loyalty;

import javacard.framework.Shareable;

/**
 * What the airline offers to the purse. It has a package of its own, since the airline imports the
 * purse, and on a card two packages cannot import each other.
 */
public interface AirlineService extends Shareable {
    /** The purse is about to empty its log. Returns the rebate for the purchases in it. */
    short logFull();
}
