package com.example.purse;

import com.example.card.Commands;
import com.example.card.Directory;
import com.example.card.PinGuard;
import com.example.loyalty.AirlineService;
import javacard.framework.AID;
import javacard.framework.APDU;
import javacard.framework.Applet;
import javacard.framework.ISO7816;
import javacard.framework.ISOException;
import javacard.framework.JCSystem;
import javacard.framework.Shareable;

/** An electronic purse. Before it empties its full log of purchases, it warns its subscriber. */
public final class PurseApplet extends Applet implements PurseService {
    private static final byte INS_VERIFY_HOLDER = 0x20;
    private static final byte INS_VERIFY_BANK = 0x22;
    private static final byte INS_CHANGE_PIN = 0x24;
    private static final byte INS_CREDIT = 0x30;
    private static final byte INS_PAY = 0x40;
    private static final byte INS_GET_BALANCE = 0x50;
    private static final byte INS_SUBSCRIBE = 0x70;
    private static final byte INS_UNSUBSCRIBE = 0x72;

    private static final short SW_INSUFFICIENT_FUNDS = 0x6A85;

    private final Directory directory = new Directory();
    private final PinGuard holder;
    private final PinGuard bank;
    private final Balance balance = new Balance();
    private final PurchaseLog log = new PurchaseLog();
    private AirlineService subscriber;

    /** The install data is the holder's PIN, then the bank's code. */
    private PurseApplet(byte[] data, short offset) {
        holder = new PinGuard(data, offset);
        bank = new PinGuard(data, (short) (offset + PinGuard.SIZE));
    }

    public static void install(byte[] parameters, short offset, byte length) {
        new PurseApplet(parameters, Commands.installData(parameters, offset)).register();
    }

    @Override
    public void deselect() {
        holder.logOut();
        bank.logOut();
    }

    @Override
    public void process(APDU apdu) {
        if (selectingApplet()) {
            return;
        }
        switch (Commands.instruction(apdu)) {
            case INS_VERIFY_HOLDER:
                holder.verify(apdu);
                break;
            case INS_VERIFY_BANK:
                bank.verify(apdu);
                break;
            case INS_CHANGE_PIN:
                holder.change(apdu);
                break;
            case INS_CREDIT:
                credit(apdu);
                break;
            case INS_PAY:
                pay(apdu);
                break;
            case INS_GET_BALANCE:
                sendBalance(apdu);
                break;
            case INS_SUBSCRIBE:
                subscribe();
                break;
            case INS_UNSUBSCRIBE:
                unsubscribe();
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
    public short claimSpending(short merchant) {
        try {
            return subscriber == null ? 0 : log.claim(merchant);
        } catch (Throwable failure) {
            return 0; // Whether it fails may depend on the log, so a failure stays here.
        }
    }

    private void credit(APDU apdu) {
        bank.require();
        short amount = Commands.receiveAmount(apdu);
        Commands.require(balance.hasRoomFor(amount), ISO7816.SW_FILE_FULL);
        balance.add(amount);
    }

    /** P1 and P2 name the merchant. */
    private void pay(APDU apdu) {
        holder.require();
        short amount = Commands.receiveAmount(apdu);
        Commands.require(balance.covers(amount), SW_INSUFFICIENT_FUNDS);
        JCSystem.beginTransaction();
        balance.subtract(amount);
        record(Commands.parameter(apdu), amount);
        JCSystem.commitTransaction();
    }

    private void record(short merchant, short amount) {
        try {
            log.append(merchant, amount);
            if (log.isFull()) {
                warnSubscriber();
                log.clear();
            }
        } catch (Throwable failure) {
            // The payment stands. A status word for the failure would tell that the log was full.
        }
    }

    private void warnSubscriber() {
        if (subscriber != null) {
            balance.refund(subscriber.logFull());
        }
    }

    private void sendBalance(APDU apdu) {
        holder.require();
        Commands.send(apdu, balance.value());
    }

    private void subscribe() {
        bank.require();
        subscriber = (AirlineService) directory.serviceOf(Directory.AIRLINE);
    }

    private void unsubscribe() {
        bank.require();
        subscriber = null;
    }
}
