import com.licel.jcardsim.base.Simulator;
import com.licel.jcardsim.utils.AIDUtil;
import com.licel.jcardsim.utils.ByteUtil;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Paths;
import java.util.Scanner;
import javacard.framework.Applet;

/** A card in jCardSim. It takes the lines of a script, and answers each with a line. */
public final class Replay {
    private final Simulator card = new Simulator();
    private ClassLoader loader;

    public static void main(String[] args) throws Exception {
        Replay replay = new Replay();
        Scanner input = new Scanner(System.in, "UTF-8");
        while (input.hasNextLine()) {
            System.out.println(ByteUtil.hexString(replay.answer(input.nextLine().split(" ", 4))));
        }
    }

    private byte[] answer(String[] words) throws Exception {
        switch (words[0]) {
            case "new": // A loader of its own gives each card fresh static fields.
                card.resetRuntime();
                String folder = new String(ByteUtil.byteArray(words[1]), "UTF-8");
                loader = new URLClassLoader(new URL[] {Paths.get(folder).toUri().toURL()});
                return new byte[0];
            case "install":
                byte[] data = ByteUtil.byteArray(words[3]);
                Class<? extends Applet> type = loader.loadClass(words[2]).asSubclass(Applet.class);
                card.installApplet(AIDUtil.create(words[1]), type, data, (short) 0, (byte) data.length);
                return new byte[0];
            case "reset":
                card.reset();
                return new byte[0];
            default:
                return card.transmitCommand(ByteUtil.byteArray(words[0]));
        }
    }
}
