package bank;

import javacard.framework.APDU;
import javacard.framework.Applet;
import javacard.framework.OwnerPIN;
import kit.Meter;
import kit.Till;

public class Bank extends Applet implements Till {
    private short balance;
    private final OwnerPIN pin = new OwnerPIN((byte) 3, (byte) 8);

    public static void install(byte[] bytes, short offset, byte length) {
        new Bank().register();
    }

    public short balance() {
        return balance;
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        if (Meter.isBelow(buffer[1], (short) 4) && pin.isValidated()) {
            balance = buffer[3];
        }
        Meter.read();
        buffer[0] = (byte) (Meter.isBelow(balance, buffer[2]) ? 1 : 0);
        apdu.setOutgoingAndSend((short) 0, (short) 1);
    }
}
