package ifverifier.jvm;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** Reads the classes of a jar, a folder or a class file, and orders them for the checker. */
final class ClassPath {
    private ClassPath() {}

    static List<ClassFile> read(Path path) throws IOException, RejectedException {
        if (!Files.exists(path)) {
            throw new IOException(path + ": no such file or folder");
        }
        if (Files.isDirectory(path)) {
            return readFolder(path);
        }
        return isClassFile(path) ? List.of(readFile(path)) : readJar(path);
    }

    static boolean isClassFile(Path path) {
        return path.toString().endsWith(".class") && Files.isRegularFile(path);
    }

    /** Keeps the order where it can. A cycle, or a name given twice, is the checker's to reject. */
    static List<ClassFile> supertypesFirst(List<ClassFile> classes) {
        Map<String, ClassFile> waiting = new HashMap<>();
        for (ClassFile each : classes) {
            waiting.putIfAbsent(each.name, each);
        }
        List<ClassFile> ordered = new ArrayList<>();
        Set<ClassFile> taken = new HashSet<>();
        Deque<ClassFile> path = new ArrayDeque<>();
        for (ClassFile first : classes) {
            if (taken.add(first)) {
                path.push(first);
            }
            while (!path.isEmpty()) {
                path.peek().supertypes.stream()
                        .map(waiting::get)
                        .filter(Objects::nonNull)
                        .filter(supertype -> !taken.contains(supertype))
                        .findFirst()
                        .ifPresentOrElse(
                                supertype -> {
                                    taken.add(supertype);
                                    path.push(supertype);
                                },
                                () -> ordered.add(path.pop()));
            }
        }
        return ordered;
    }

    private static List<ClassFile> readFolder(Path folder) throws IOException, RejectedException {
        List<Path> files;
        try (Stream<Path> tree = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            files = tree.filter(Files::isRegularFile).sorted().collect(Collectors.toList());
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        List<ClassFile> classes = new ArrayList<>();
        for (Path file : files) {
            if (isCode(folder.relativize(file).toString())) {
                classes.add(readFile(file));
            }
        }
        return classes;
    }

    private static List<ClassFile> readJar(Path path) throws IOException, RejectedException {
        List<ClassFile> classes = new ArrayList<>();
        try (ZipFile jar = new ZipFile(path.toFile())) {
            for (ZipEntry entry : Collections.list(jar.entries())) {
                if (isCode(entry.getName())) {
                    classes.add(read(jar.getInputStream(entry), path + "!" + entry.getName()));
                }
            }
        } catch (ZipException e) {
            throw new IOException(path + ": is not a jar: " + e.getMessage(), e);
        }
        return classes;
    }

    /** The classes that a jar has for later JVMs are under META-INF, and are never defined. */
    private static boolean isCode(String entry) {
        return entry.endsWith(".class")
                && !entry.startsWith("META-INF/")
                && !entry.endsWith("module-info.class");
    }

    private static ClassFile readFile(Path file) throws IOException, RejectedException {
        return read(Files.newInputStream(file), file.toString());
    }

    private static ClassFile read(InputStream in, String origin)
            throws IOException, RejectedException {
        try (in) {
            return new ClassFile(in.readNBytes(ClassFile.MAX_BYTES + 1), origin);
        }
    }
}
