package rig;

import com.licel.jcardsim.base.Simulator;
import com.licel.jcardsim.base.SimulatorRuntime;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import javacard.framework.AID;
import javacard.framework.Applet;
import javacard.security.AESKey;

/** A fresh card in jCardSim, with the applets of a random program; see applets.py. */
public final class CardRig extends SimulatorRuntime {
    private final Simulator card = new Simulator(this);
    private final List<AID> applets = new ArrayList<>();

    /** Installs the applets, and plants the secret where no command could have seen it. */
    public CardRig(Class<?> main, String root, int secret, boolean inKey) throws Exception {
        for (String name : new String[] {".app.Card", ".peer.Peer"}) {
            Class<?> type;
            try {
                type = main.getClassLoader().loadClass(root + name);
            } catch (ClassNotFoundException absent) {
                continue;
            }
            byte[] bytes = {1, 2, 3, 4, (byte) (applets.size() + 1)};
            AID aid = new AID(bytes, (short) 0, (byte) bytes.length);
            card.installApplet(aid, type.asSubclass(Applet.class));
            applets.add(aid);
        }
        Applet applet = getApplet(applets.get(0));
        applet.getClass().getField("secret").setByte(applet, (byte) secret);
        if (inKey) {
            Field key = applet.getClass().getSuperclass().getDeclaredField("key");
            key.setAccessible(true);
            byte[] bytes = new byte[16];
            Arrays.fill(bytes, (byte) secret);
            ((AESKey) key.get(applet)).setKey(bytes, (short) 0);
        }
    }

    /** Sends each applet a command, and prints what the terminal sees. */
    public void send(int parameter) {
        for (AID aid : applets) {
            card.selectApplet(aid);
            byte[] command = {0, 2, (byte) parameter, 0, 0};
            System.out.println(Arrays.toString(card.transmitCommand(command)));
        }
    }
}
