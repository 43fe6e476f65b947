package ifverifier.jvm;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.Arrays;

/** Checks a class path in a {@link SafeClassLoader}, and then runs a program from it. */
public final class Launcher {
    private static final int REFUSED = 1, CANNOT = 2;

    private Launcher() {}

    public static void main(String[] arguments) throws Throwable {
        if (arguments.length < 2 || arguments[0].startsWith("-")) {
            throw exit(CANNOT, "usage: java -jar ifverifier-loader.jar CLASSPATH MAIN [ARGUMENT...]");
        }
        SafeClassLoader loader = loaded(arguments[0]);
        Method main = mainOf(loader, arguments[1]);
        Thread.currentThread().setContextClassLoader(loader);
        try {
            main.invoke(null, (Object) Arrays.copyOfRange(arguments, 2, arguments.length));
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    private static SafeClassLoader loaded(String classPath) {
        try {
            SafeClassLoader loader = new SafeClassLoader();
            loader.load(
                    Arrays.stream(classPath.split(File.pathSeparator))
                            .filter(entry -> !entry.isEmpty())
                            .map(Path::of)
                            .toArray(Path[]::new));
            return loader;
        } catch (RejectedException e) {
            throw exit(REFUSED, "rejected " + e.getMessage());
        } catch (IOException | UncheckedIOException | IllegalArgumentException | LinkageError e) {
            throw exit(CANNOT, (e.getMessage() == null ? e.getCause() : e).getMessage());
        }
    }

    private static Method mainOf(SafeClassLoader loader, String name) {
        if (!loader.classes().contains(name)) {
            throw exit(CANNOT, name + ": the class path has no such class");
        }
        try {
            Method main = loader.loadClass(name).getMethod("main", String[].class);
            if (!Modifier.isStatic(main.getModifiers()) || main.getReturnType() != void.class) {
                throw new NoSuchMethodException();
            }
            main.setAccessible(true); // As for `java`, the class itself need not be public.
            return main;
        } catch (ClassNotFoundException e) {
            throw exit(REFUSED, e.getMessage());
        } catch (NoSuchMethodException e) {
            throw exit(CANNOT, name + ": has no `public static void main(String[])`");
        } catch (LinkageError e) {
            throw exit(REFUSED, name + ": the JVM cannot link it: " + e);
        }
    }

    /** Never returns. Names come from the classes, so control characters are shown as escapes. */
    private static Error exit(int status, String message) {
        StringBuilder line = new StringBuilder("ifverifier: ");
        for (char each : message.toCharArray()) {
            boolean isHidden =
                    Character.isISOControl(each) || Character.getType(each) == Character.FORMAT;
            line.append(isHidden ? String.format("\\u%04x", (int) each) : each);
        }
        System.err.println(line);
        System.exit(status);
        return new AssertionError();
    }
}
