package com.example.card;

import javacard.framework.AID;
import javacard.framework.ISO7816;
import javacard.framework.JCSystem;
import javacard.framework.Shareable;

/**
 * The identifiers of the applets on the card, and the way to their services. Each user makes its
 * own, since a library cannot own an array.
 */
public final class Directory {
    public static final short PURSE = 0;
    public static final short AIRLINE = 5;
    public static final short HOTEL = 10;

    private static final byte AID_SIZE = 5;
    private final byte[] aids = {
        (byte) 0xF0, 0, 0, 0, 1,
        (byte) 0xF0, 0, 0, 0, 2,
        (byte) 0xF0, 0, 0, 0, 3,
    };

    public boolean is(AID client, short applet) {
        return client.equals(aids, applet, AID_SIZE);
    }

    public Shareable serviceOf(short applet) {
        AID provider = JCSystem.lookupAID(aids, applet, AID_SIZE);
        Commands.require(provider != null, ISO7816.SW_FILE_NOT_FOUND);
        Shareable service = JCSystem.getAppletShareableInterfaceObject(provider, (byte) 0);
        Commands.require(service != null, ISO7816.SW_CONDITIONS_NOT_SATISFIED);
        return service;
    }
}
