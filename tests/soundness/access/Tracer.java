import com.licel.jcardsim.base.Simulator;
import com.licel.jcardsim.base.SimulatorRuntime;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.reflect.Array;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import javacard.framework.APDU;
import javacard.framework.Applet;
import javacard.framework.OwnerPIN;

/**
 * Sends random commands to applets, and prints the steps that each took; see monitor.py.
 *
 * <p>A request is a folder and a package. The reply has a tab between commands, and a comma between
 * steps. The public methods are called by the code that {@link Probes} puts in the applet.
 */
public final class Tracer {
    private static final int SESSIONS = 12;
    private static final int COMMANDS = 32;
    private static final byte[] BUFFER = new byte[64];
    /** What each of the applet's fields refers to now. */
    private static final Map<String, Object> FIELDS = new HashMap<>();
    private static StringJoiner steps;
    private static Applet applet;
    private static int[] flagsBefore;

    public static void main(String[] words) throws Exception {
        var requests = new BufferedReader(new InputStreamReader(System.in));
        for (String request; (request = requests.readLine()) != null;) {
            words = request.split("\t");
            Class<?> card = new Probes(Path.of(words[0])).loadClass(words[1] + ".Card");
            System.out.println(String.join("\t", run(card)));
        }
    }

    private static Set<String> run(Class<?> card) throws Exception {
        var simulator = new Simulator(new SimulatorRuntime());
        var chance = new SplittableRandom(card.getName().hashCode());
        var seen = new LinkedHashSet<String>();
        for (int session = 0; session < SESSIONS; session++) {
            FIELDS.clear();
            steps = new StringJoiner(",").add("start");
            card.getMethod("install", byte[].class, short.class, byte.class)
                    .invoke(null, new byte[] {1}, (short) 0, (byte) 1);
            seen.add(steps.toString());
            for (int command = 0; command < COMMANDS; command++) {
                if (chance.nextInt(12) == 0) {
                    simulator.reset();
                }
                seen.add(send(chance));
            }
        }
        return seen;
    }

    /** Byte 0 is the right PIN. The next four are 0 to 3, and the rest are 0 or 1. */
    private static String send(SplittableRandom chance) {
        for (int at = 0; at < BUFFER.length; at++) {
            BUFFER[at] = (byte) (at == 0 ? 1 : chance.nextInt(at < 5 ? 4 : 2));
        }
        steps = new StringJoiner(",").add("start");
        try {
            applet.process(null);
        } catch (RuntimeException escaped) {
            // The card answers with a status word, and takes the next command.
        }
        return steps.toString();
    }

    public static void register(Applet installed) {
        applet = installed;
    }

    public static byte[] getBuffer(APDU unused) {
        return BUFFER;
    }

    public static void step(String step) {
        steps.add(step);
    }

    public static void read(int value, String field) {
        step("read " + field + " " + value);
    }

    public static void put(Object value, String field) {
        FIELDS.put(field, value);
    }

    public static void load(Object array, int index) {
        if (array == FIELDS.get("flags") && index >= 0 && index < Array.getLength(array)) {
            step("load flags " + index + " " + flags()[index]);
        }
    }

    public static void beforeStore() {
        flagsBefore = flags();
    }

    /** Compares values, so that it does not matter by what way or alias a flag was changed. */
    public static void afterStore() {
        int[] now = flags();
        for (int at = 0; at < now.length; at++) {
            if (now[at] != flagsBefore[at]) {
                step("store flags " + at + " " + flagsBefore[at] + " " + now[at]);
            }
        }
    }

    private static int[] flags() {
        int[] values = new int[2];
        if (FIELDS.get("flags") instanceof boolean[] booleans) {
            Arrays.setAll(values, at -> booleans[at] ? 1 : 0);
        } else if (FIELDS.get("flags") instanceof byte[] bytes) {
            Arrays.setAll(values, at -> bytes[at]);
        }
        return values;
    }

    /** The platform's PIN. It is below any override, so only the platform's answers are steps. */
    public static class Pin extends OwnerPIN {
        public Pin(byte tries, byte size) {
            super(tries, size);
        }

        @Override
        public boolean check(byte[] guess, short offset, byte length) {
            return stepIf(super.check(guess, offset, length), "check ");
        }

        @Override
        public boolean isValidated() {
            return stepIf(super.isValidated(), "valid ");
        }

        /** The simulator's own would call isValidated, which is no test by the applet. */
        @Override
        public void reset() {
            setValidatedFlag(false);
        }

        @Override
        public void update(byte[] value, short offset, byte length) {
            stepIf(true, "update ");
            super.update(value, offset, length);
        }

        private boolean stepIf(boolean answer, String verb) {
            FIELDS.forEach((field, value) -> {
                if (answer && value == this) {
                    step(verb + field);
                }
            });
            return answer;
        }
    }
}
