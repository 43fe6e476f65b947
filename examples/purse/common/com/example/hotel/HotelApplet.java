package com.example.hotel;

import com.example.card.Commands;
import com.example.card.Directory;
import com.example.card.PinGuard;
import javacard.framework.AID;
import javacard.framework.APDU;
import javacard.framework.Applet;
import javacard.framework.ISO7816;
import javacard.framework.ISOException;
import javacard.framework.Shareable;

/** Gives points for nights at the hotel. It does not subscribe to the purse. */
public final class HotelApplet extends Applet implements HotelService {
    private static final byte INS_VERIFY_DESK = 0x20;
    private static final byte INS_ADD_STAY = 0x30;
    private static final byte INS_REDEEM = 0x40;
    private static final byte INS_GET_POINTS = 0x50;
    private static final byte INS_GET_ENQUIRIES = 0x52;

    private static final short SW_INSUFFICIENT_POINTS = 0x6A85;

    private final Directory directory = new Directory();
    private final PinGuard desk;
    private final Points points = new Points();

    /** The install data is the code of the hotel's desk. */
    private HotelApplet(byte[] data, short offset) {
        desk = new PinGuard(data, offset);
    }

    public static void install(byte[] parameters, short offset, byte length) {
        new HotelApplet(parameters, Commands.installData(parameters, offset)).register();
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
            case INS_ADD_STAY:
                points.earn(Commands.receiveAmount(apdu));
                break;
            case INS_REDEEM:
                redeem(apdu);
                break;
            case INS_GET_POINTS:
                sendPoints(apdu);
                break;
            case INS_GET_ENQUIRIES:
                sendEnquiries(apdu);
                break;
            default:
                ISOException.throwIt(ISO7816.SW_INS_NOT_SUPPORTED);
        }
    }

    @Override
    public Shareable getShareableInterfaceObject(AID client, byte parameter) {
        return directory.is(client, Directory.AIRLINE) ? this : null;
    }

    @Override
    public short getPoints() {
        points.countEnquiry();
        return points.total();
    }

    private void redeem(APDU apdu) {
        short price = Commands.receiveAmount(apdu);
        Commands.require(points.covers(price), SW_INSUFFICIENT_POINTS);
        points.spend(price);
    }

    private void sendPoints(APDU apdu) {
        Commands.send(apdu, points.total());
    }

    private void sendEnquiries(APDU apdu) {
        Commands.send(apdu, points.enquiries());
    }
}
