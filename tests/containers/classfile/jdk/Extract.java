import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Extract FOLDER COUNT: copies an even sample of the running JDK's java.base into a folder. */
public class Extract {
    public static void main(String[] arguments) throws Exception {
        Path base = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules/java.base");
        List<Path> classes;
        try (Stream<Path> files = Files.walk(base)) {
            classes = files.filter(file -> file.toString().endsWith(".class"))
                    .sorted()
                    .collect(Collectors.toList());
        }
        int count = Integer.parseInt(arguments[1]);
        for (int i = 0; i < count; i++) {
            Path file = classes.get(i * classes.size() / count);
            Files.copy(file, Path.of(arguments[0], i + ".class"));
        }
        for (String name : List.of("module-info", "java/lang/Object", "java/math/BigDecimal")) {
            Path file = base.resolve(name + ".class");
            Files.copy(file, Path.of(arguments[0], file.getFileName().toString()));
        }
    }
}
