import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.BasicVerifier;

/** Asm JAR ROUNDS: prints for each round the CPU nanoseconds of parsing and of verifying. */
public final class Asm {
    public static void main(String[] arguments) throws Exception {
        List<byte[]> files = new ArrayList<>();
        try (ZipFile jar = new ZipFile(arguments[0])) {
            for (ZipEntry entry : Collections.list(jar.entries())) {
                files.add(jar.getInputStream(entry).readAllBytes());
            }
        }
        ThreadMXBean clock = ManagementFactory.getThreadMXBean();
        for (int round = Integer.parseInt(arguments[1]); round > 0; round--) {
            long start = clock.getCurrentThreadCpuTime();
            List<ClassNode> classes = new ArrayList<>();
            for (byte[] file : files) {
                ClassNode node = new ClassNode();
                new ClassReader(file).accept(node, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
                classes.add(node);
            }
            long parsed = clock.getCurrentThreadCpuTime();
            for (ClassNode node : classes) {
                for (MethodNode method : node.methods) {
                    new Analyzer<>(new BasicVerifier()).analyze(node.name, method);
                }
            }
            System.out.println((parsed - start) + " " + (clock.getCurrentThreadCpuTime() - parsed));
        }
    }
}
