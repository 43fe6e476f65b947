package com.example.airline;

import com.example.card.Commands;
import com.example.card.Directory;
import com.example.card.PinGuard;
import com.example.loyalty.AirlineService;
import javacard.framework.AID;
import javacard.framework.APDU;
import javacard.framework.Applet;
import javacard.framework.ISO7816;
import javacard.framework.ISOException;
import javacard.framework.Shareable;

/** Gives miles for flights, and a rebate on purchases that depends on the traveller's tier. */
public final class AirlineApplet extends Applet implements AirlineService {
    private static final byte INS_VERIFY_DESK = 0x20;
    private static final byte INS_ADD_FLIGHT = 0x30;
    private static final byte INS_REDEEM = 0x40;
    private static final byte INS_GET_MILES = 0x50;
    private static final byte INS_GET_TIER = 0x52;
    private static final byte INS_ENROL = 0x70;

    private static final short SW_INSUFFICIENT_MILES = 0x6A85;

    private final Directory directory = new Directory();
    private final PinGuard desk;
    private final Miles miles = new Miles();
    private Partners partners;

    /** The install data is the code of the airline's desk. */
    private AirlineApplet(byte[] data, short offset) {
        desk = new PinGuard(data, offset);
    }

    public static void install(byte[] parameters, short offset, byte length) {
        new AirlineApplet(parameters, Commands.installData(parameters, offset)).register();
    }

    @Override
    public void deselect() {
        desk.logOut();
    }

    @Override
    public void process(APDU apdu) {
        if (selectingApplet()) {
            return;
        }
        byte instruction = Commands.instruction(apdu);
        if (instruction == INS_VERIFY_DESK) {
            desk.verify(apdu);
            return;
        }
        desk.require();
        switch (instruction) {
            case INS_ADD_FLIGHT:
                miles.earn(Commands.receiveAmount(apdu));
                break;
            case INS_REDEEM:
                redeem(apdu);
                break;
            case INS_GET_MILES:
                sendMiles(apdu);
                break;
            case INS_GET_TIER:
                sendTier(apdu);
                break;
            case INS_ENROL:
                enrol();
                break;
            default:
                ISOException.throwIt(ISO7816.SW_INS_NOT_SUPPORTED);
        }
    }

    @Override
    public Shareable getShareableInterfaceObject(AID client, byte parameter) {
        return directory.is(client, Directory.PURSE) ? this : null;
    }

    @Override
    public short logFull() {
        return partners == null ? 0 : partners.rebate(miles);
    }

    private void enrol() {
        if (partners == null) {
            partners = new Partners(directory);
        }
    }

    private void redeem(APDU apdu) {
        short price = Commands.receiveAmount(apdu);
        Commands.require(miles.covers(price), SW_INSUFFICIENT_MILES);
        miles.spend(price);
    }

    private void sendMiles(APDU apdu) {
        Commands.send(apdu, miles.total());
    }

    private void sendTier(APDU apdu) {
        Commands.require(partners != null, ISO7816.SW_CONDITIONS_NOT_SATISFIED);
        Commands.send(apdu, partners.currentTier(miles));
    }
}
