import ifverifier.jvm.SafeClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** SafeLink JAR ROUNDS POLICY: as Link, in a SafeClassLoader. The jar has supertypes first. */
public final class SafeLink {
    public static void main(String[] arguments) throws Exception {
        Map<String, byte[]> files = Link.read(arguments[0]);
        byte[] policy = Files.readAllBytes(Path.of(arguments[2]));
        for (int round = Integer.parseInt(arguments[1]); round > 0; round--) {
            SafeClassLoader loader = new SafeClassLoader(policy, SafeLink.class.getClassLoader());
            long start = Link.CLOCK.getCurrentThreadCpuTime();
            for (byte[] file : files.values()) {
                loader.load(file);
            }
            Link.round(loader, files.keySet(), start);
        }
    }
}
