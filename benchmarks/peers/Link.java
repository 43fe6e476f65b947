import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Link JAR ROUNDS: defines and links a jar's classes, which runs none of their code. Prints for each
 * round the CPU nanoseconds of defining and of linking, and how many classes failed.
 */
public final class Link extends ClassLoader {
    static final ThreadMXBean CLOCK = ManagementFactory.getThreadMXBean();
    private final Map<String, byte[]> files;

    private Link(Map<String, byte[]> files) {
        this.files = files;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] bytes = files.get(name);
        if (bytes == null) {
            throw new ClassNotFoundException(name);
        }
        return defineClass(name, bytes, 0, bytes.length);
    }

    /** Defining is counted from `start`. */
    static void round(ClassLoader loader, Collection<String> names, long start) {
        List<Class<?>> classes = new ArrayList<>();
        int failed = 0;
        for (String name : names) {
            try {
                classes.add(loader.loadClass(name));
            } catch (ClassNotFoundException | LinkageError | SecurityException e) {
                failed++;
            }
        }
        long defined = CLOCK.getCurrentThreadCpuTime();
        for (Class<?> each : classes) {
            try {
                each.getConstructors(); // HotSpot links a class before it reflects on it.
            } catch (LinkageError e) {
                failed++;
            }
        }
        long linked = CLOCK.getCurrentThreadCpuTime();
        System.out.println((defined - start) + " " + (linked - defined) + " " + failed);
    }

    /** By name, in the jar's order. */
    static Map<String, byte[]> read(String path) throws IOException {
        Map<String, byte[]> files = new LinkedHashMap<>();
        try (ZipFile jar = new ZipFile(path)) {
            for (ZipEntry entry : Collections.list(jar.entries())) {
                String name = entry.getName().replaceFirst("\\.class$", "").replace('/', '.');
                files.put(name, jar.getInputStream(entry).readAllBytes());
            }
        }
        return files;
    }

    public static void main(String[] arguments) throws Exception {
        Map<String, byte[]> files = read(arguments[0]);
        for (int round = Integer.parseInt(arguments[1]); round > 0; round--) {
            round(new Link(files), files.keySet(), CLOCK.getCurrentThreadCpuTime());
        }
    }
}
