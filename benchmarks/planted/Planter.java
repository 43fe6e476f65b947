import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.Trees;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import javax.tools.*;

/**
 * Planter OUT CLASSPATH SEED MOST KINDS FILE...: compiles the files into OUT/original. Then for each
 * kind it draws at most MOST bugs, and compiles the file that each one changes into OUT/NUMBER.
 * It prints a line for each: number, kind, the kind's sites, file, line, old code and new code.
 */
public final class Planter {
    private static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();
    private static final StandardJavaFileManager FILES = JAVAC.getStandardFileManager(null, null, null);

    private static final class Source extends SimpleJavaFileObject {
        final String text;

        Source(java.net.URI uri, String text) {
            super(uri, Kind.SOURCE);
            this.text = text;
        }

        @Override
        public String getCharContent(boolean ignoreErrors) {
            return text;
        }
    }

    public static void main(String[] arguments) throws IOException {
        Path out = Path.of(arguments[0]), original = out.resolve("original");
        String classPath = arguments[1];
        List<Source> sources = new ArrayList<>();
        for (String file : List.of(arguments).subList(5, arguments.length)) {
            sources.add(new Source(Path.of(file).toUri(), read(Path.of(file))));
        }
        String error = compile(sources, classPath, original);
        if (error != null) {
            System.err.println("error: " + error);
            System.exit(1);
        }
        List<Bug> bugs = find(sources, classPath, original);
        PrintStream lines = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        int number = 0;
        for (String kind : arguments[4].split(",")) {
            List<Bug> sites = new ArrayList<>(bugs);
            sites.removeIf(bug -> !bug.kind().toString().equals(kind));
            Collections.shuffle(sites, new Random(Long.parseLong(arguments[2])));
            int left = Integer.parseInt(arguments[3]);
            for (Iterator<Bug> each = sites.iterator(); left > 0 && each.hasNext(); ) {
                Bug bug = each.next();
                List<Source> changed = List.of(new Source(bug.file().toUri(), bug.planted()));
                Path folder = out.resolve(Integer.toString(++number));
                if (compile(changed, original + File.pathSeparator + classPath, folder) == null) {
                    left--;
                    lines.println(String.join("\t", "" + number, kind, "" + sites.size(),
                            flat(Path.of(bug.file().toUri()).getFileName()), "" + bug.line(),
                            flat(bug.original()), flat(bug.replacement())));
                }
            }
        }
    }

    /** Older applets are in Latin-1. */
    private static String read(Path file) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        String text;
        try {
            text = StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            text = new String(bytes, StandardCharsets.ISO_8859_1);
        }
        return text.replaceFirst("^\uFEFF", "").replaceAll("\r\n?", "\n");
    }

    private static List<Bug> find(List<Source> sources, String classPath, Path out) throws IOException {
        JavacTask task = task(sources, classPath, out, new DiagnosticCollector<>());
        Iterable<? extends CompilationUnitTree> units = task.parse();
        task.analyze();
        Trees trees = Trees.instance(task);
        Code code = new Code(trees, units);
        List<Bug> bugs = new ArrayList<>();
        for (CompilationUnitTree unit : units) {
            bugs.addAll(Sites.in(unit, unit.getSourceFile().getCharContent(true).toString(), code, trees));
        }
        return bugs;
    }

    /** Returns the first error, or null. */
    private static String compile(List<Source> sources, String classPath, Path out) throws IOException {
        DiagnosticCollector<JavaFileObject> said = new DiagnosticCollector<>();
        task(sources, classPath, Files.createDirectories(out), said).call();
        return said.getDiagnostics().stream()
                .filter(each -> each.getKind() == Diagnostic.Kind.ERROR)
                .map(each -> each.toString().lines().findFirst().orElse(""))
                .findFirst()
                .orElse(null);
    }

    private static JavacTask task(
            List<Source> sources, String classPath, Path out, DiagnosticListener<JavaFileObject> said) {
        List<String> options = List.of("-g", "--release", "8", "-nowarn", "-proc:none",
                "-implicit:none", "-cp", classPath, "-d", out.toString());
        return (JavacTask) JAVAC.getTask(null, FILES, said, options, null, sources);
    }

    private static String flat(Object text) {
        return text.toString().replaceAll("\\s+", " ");
    }
}
