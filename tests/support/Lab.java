import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.StringWriter;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.StringJoiner;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/**
 * Compiles and runs many small programs in one JVM; see lab.py.
 *
 * <p>A request is a line of words separated by tabs, and so is its reply, which starts with "ok" or
 * "error". With arguments, it runs one program once and lets it write to the real output.
 */
public class Lab {
    private static final PrintStream CONSOLE = System.out;
    private static final List<Class<?>> FAULTS = List.of(ArithmeticException.class,
            ArrayStoreException.class, ClassCastException.class, IndexOutOfBoundsException.class,
            NegativeArraySizeException.class, NullPointerException.class,
            ConcurrentModificationException.class, NoSuchElementException.class, Error.class);
    private static final Map<String, StandardJavaFileManager> FILES = new HashMap<>();
    private static ClassLoader simulator;

    public static void main(String[] words) throws Exception {
        if (words.length > 0) {
            run(new Loader(Path.of(words[0]), new HashMap<>()), words[1], words[2], words[3]);
            return;
        }
        var requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String request; (request = requests.readLine()) != null;) {
            words = request.split("\t");
            String reply;
            try {
                reply = "ok\t" + switch (words[0]) {
                    case "compile" -> compile(words);
                    case "simulator" -> useSimulator(Path.of(words[1]));
                    default -> observe(words);
                };
            } catch (Exception | LinkageError failure) {
                reply = "error\t" + failure;
            }
            CONSOLE.println(reply.replaceAll("\\R", " "));
        }
    }

    /** Loads jCardSim once for all programs, since that takes far longer than running one. */
    private static String useSimulator(Path jar) throws IOException {
        if (simulator == null) {
            URL[] urls = {jar.toUri().toURL()};
            simulator = new URLClassLoader(urls, ClassLoader.getPlatformClassLoader());
        }
        return "";
    }

    /** Takes: release, class path, output folder, sources. */
    private static String compile(String[] words) {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        var files = FILES.computeIfAbsent(words[1],
                release -> javac.getStandardFileManager(null, null, StandardCharsets.UTF_8));
        var sources = files.getJavaFileObjects(Arrays.copyOfRange(words, 4, words.length));
        var options = List.of("-g", "-nowarn", "-proc:none", "--release", words[1], "-cp", words[2],
                "-d", words[3]);
        var messages = new StringWriter();
        if (!javac.getTask(messages, files, null, options, null, sources).call()) {
            throw new IllegalArgumentException(messages.toString());
        }
        return "";
    }

    /**
     * Takes: folder, class, "state" or "output", secrets, inputs. Gives a record for each secret.
     */
    private static String observe(String[] words) throws Exception {
        var records = new StringJoiner("\t");
        var classes = new HashMap<String, byte[]>();
        for (String secret : words[4].split(",")) {
            var seen = new ByteArrayOutputStream();
            System.setOut(new PrintStream(seen));
            Class<?> subject =
                    run(new Loader(Path.of(words[1]), classes), words[2], secret, words[5]);
            if (subject != null && words[3].equals("state")) {
                printFields(subject, null, new IdentityHashMap<>());
            }
            records.add(seen.toString().replace('\t', ' '));
        }
        return records.toString();
    }

    /** Calls run once for each input. Returns the program's class, or null after a fault. */
    private static Class<?> run(Loader loader, String name, String secret, String inputs)
            throws Exception {
        Class<?> subject = loader.loadClass(name);
        Method run = subject.getMethod("run", int.class);
        for (Field field : subject.getDeclaredFields()) {
            if (field.getName().equals("secret") || field.getName().equals("sensor")) {
                field.setAccessible(true);
                field.setInt(null, Integer.parseInt(secret));
            }
        }
        if (Files.exists(loader.folder.resolve(name + "$Late.class"))) {
            Class.forName(name + "$Late", true, loader);
        }
        boolean isStatic = Modifier.isStatic(run.getModifiers());
        Object receiver = isStatic ? null : subject.getConstructor().newInstance();
        for (String input : inputs.split(",")) {
            try {
                System.out.println("returns " + run.invoke(receiver, Integer.parseInt(input)));
            } catch (InvocationTargetException escaped) {
                Throwable thrown = escaped.getCause();
                if (thrown instanceof VerifyError || thrown instanceof VirtualMachineError) {
                    throw new IllegalStateException(name + ": " + thrown);
                }
                if (FAULTS.stream().anyMatch(fault -> fault.isInstance(thrown))) {
                    System.out.println("FAULT " + thrown.getClass().getName());
                    return null;
                }
                System.out.println("throws " + thrown);
            }
        }
        return subject;
    }

    /**
     * Prints what the static fields, or an object's, lead to. A field's name says if it is secret.
     */
    private static void printFields(Class<?> type, Object object, Map<Object, Integer> numbers)
            throws IllegalAccessException {
        for (Field field : type.getDeclaredFields()) {
            String name = field.getName();
            boolean hidden =
                    name.equals("secret") || name.equals("sensor") || name.startsWith("hid");
            if (!hidden && Modifier.isStatic(field.getModifiers()) == (object == null)) {
                field.setAccessible(true);
                System.out.print(name + "=");
                print(field.get(object), numbers);
            }
        }
    }

    private static void print(Object value, Map<Object, Integer> numbers)
            throws IllegalAccessException {
        if (value == null || value instanceof Number || value instanceof CharSequence) {
            System.out.print(value + " ");
            return;
        }
        boolean isNew = numbers.putIfAbsent(value, numbers.size()) == null;
        Class<?> type = value.getClass();
        System.out.print("#" + numbers.get(value) + " ");
        if (!isNew || type.isHidden()) {
            return;
        }
        System.out.print(type.getName() + "( ");
        List<Object> elements =
                value instanceof List<?> list ? new ArrayList<>(list) : new ArrayList<>();
        for (int i = 0; type.isArray() && i < Array.getLength(value); i++) {
            elements.add(Array.get(value, i));
        }
        for (Object element : elements) {
            print(element, numbers);
        }
        for (; type.getClassLoader() instanceof Loader && !type.isArray();
                type = type.getSuperclass()) {
            printFields(type, value, numbers);
        }
        System.out.print(") ");
    }

    /** Defines a program's classes afresh, so that no run sees the static fields of another. */
    private static final class Loader extends ClassLoader {
        final Path folder;
        private final Map<String, byte[]> classes;

        Loader(Path folder, Map<String, byte[]> classes) {
            super(null);
            this.folder = folder;
            this.classes = classes;
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (simulator != null && (name.startsWith("javacard") || name.startsWith("com.licel."))) {
                return simulator.loadClass(name);
            }
            if (name.startsWith("java") || name.startsWith("jdk.")) {
                return super.loadClass(name, resolve);
            }
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) {
                return loaded;
            }
            try {
                if (!classes.containsKey(name)) {
                    classes.put(name,
                            Files.readAllBytes(folder.resolve(name.replace('.', '/') + ".class")));
                }
            } catch (IOException missing) {
                throw new ClassNotFoundException(name, missing);
            }
            return defineClass(name, classes.get(name), 0, classes.get(name).length);
        }
    }
}
