import ifverifier.jvm.RejectedException;
import ifverifier.jvm.SafeClassLoader;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Does what each line of its input says to a numbered loader, and answers in one line. */
public final class Script {
    private static final List<SafeClassLoader> LOADERS = new ArrayList<>();

    public static void main(String[] arguments) throws Exception {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        for (String line; (line = in.readLine()) != null; ) {
            try {
                System.out.println(answer(line.split("\t")));
            } catch (RejectedException e) {
                System.out.println(e.status() + " " + e.getMessage());
            } catch (ClassNotFoundException | IllegalStateException e) {
                System.out.println(e);
            }
        }
    }

    private static Object add(SafeClassLoader loader) {
        LOADERS.add(loader);
        return LOADERS.size() - 1;
    }

    private static Object answer(String[] words) throws Exception {
        if (words[0].equals("root")) {
            return add(words.length == 2
                    ? new SafeClassLoader()
                    : new SafeClassLoader(
                            Files.readAllBytes(Path.of(words[2])), Script.class.getClassLoader()));
        }
        SafeClassLoader loader = LOADERS.get(Integer.parseInt(words[1]));
        switch (words[0]) {
            case "child": return add(new SafeClassLoader(loader));
            case "load": return loader.load(Files.readAllBytes(Path.of(words[2])));
            case "paths":
                loader.load(Arrays.stream(words).skip(2).map(Path::of).toArray(Path[]::new));
                return "ok";
            case "classes": return String.join(" ", loader.classes());
            case "certified": return String.join(" ", loader.certified());
            case "temp": return String.join(" ", loader.temp());
            case "complete": return loader.isComplete();
            case "resource": return new String(loader.getResourceAsStream(words[2]).readAllBytes());
            case "definer": return LOADERS.indexOf(loader.loadClass(words[2]).getClassLoader());
            case "all": return defineInParallel(loader);
            default:
                Class<?> a = loader.loadClass("talk.A");
                return loader.loadClass(words[2])
                        .getMethod("use", a, int.class, int.class)
                        .invoke(null, a.getConstructor().newInstance(), 1, 2);
        }
    }

    private static int defineInParallel(SafeClassLoader loader) {
        List<String> names = new ArrayList<>(loader.classes());
        names.addAll(loader.classes());
        return names.parallelStream().map(name -> {
            try {
                return loader.loadClass(name);
            } catch (ClassNotFoundException e) {
                throw new IllegalStateException(e);
            }
        }).collect(Collectors.toSet()).size();
    }
}
