package ifverifier.jvm;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;

/**
 * A class loader that defines only what the checker has accepted, and only once no assumption is
 * pending. Loaders form a tree over one checker, and each has a certified and a Temp dictionary.
 *
 * <p>A class goes through three states. {@link #load} has it <em>checked</em>, and keeps its bytes
 * from the JVM. It is <em>cleared</em> when a class is asked for and the verdict on the whole tree
 * is complete. Only then can {@link #loadClass} <em>define</em> it. So whatever runs belongs to a
 * set of classes for which the promise holds, even while later ones wait.
 */
public final class SafeClassLoader extends URLClassLoader {
    static {
        registerAsParallelCapable();
    }

    /** What the loaders of one tree share. It is also their lock, which no JVM call is made under. */
    private static final class Tree {
        final Checker checker;
        final ClassLoader platform;
        final List<Checked> uncleared = new ArrayList<>();

        Tree(byte[] policy, ClassLoader platform) {
            checker = new Checker(policy);
            this.platform = Objects.requireNonNull(platform);
        }
    }

    private static final class Checked {
        final SafeClassLoader owner;
        final ClassFile file;
        boolean isCleared;

        Checked(SafeClassLoader owner, ClassFile file) {
            this.owner = owner;
            this.file = file;
        }
    }

    private final Tree tree;
    private final SafeClassLoader parent;
    private final int number;
    private final Map<String, Checked> checked = new LinkedHashMap<>();

    /** The root of a tree, under the {@code policy.bin} beside this class's jar. */
    public SafeClassLoader() {
        this(Checker.image("policy.bin"), getSystemClassLoader());
    }

    /**
     * The root of a tree.
     *
     * @param policy a {@code policy.bin}, which is the floor for the whole tree
     * @param platform gives the classes of the platform and of the policy's {@code outside}
     *     packages, and is asked for no other
     */
    public SafeClassLoader(byte[] policy, ClassLoader platform) {
        super(new URL[0], platform);
        tree = new Tree(policy, platform);
        parent = null;
        number = 0;
    }

    /** A loader that sees the classes of {@code parent} and of its ancestors. */
    public SafeClassLoader(SafeClassLoader parent) {
        super(new URL[0], parent);
        tree = parent.tree;
        this.parent = parent;
        synchronized (tree) {
            number = tree.checker.addLoader(parent.number);
        }
    }

    /** Checks one annotated class, whose supertypes must be loaded, and returns its name. */
    public String load(byte[] classFile) throws RejectedException {
        ClassFile file = new ClassFile(classFile.clone(), "the class");
        synchronized (tree) {
            check(file);
            keep(file);
        }
        return file.name;
    }

    /**
     * Checks every class of these jars, folders and class files, and takes all or none. Their other
     * files become resources. Classes of the platform are left out, as {@code check} leaves them.
     */
    public void load(Path... paths) throws IOException, RejectedException {
        List<ClassFile> files = new ArrayList<>();
        for (Path path : paths) {
            files.addAll(ClassPath.read(path));
        }
        synchronized (tree) {
            files.removeIf(file -> tree.checker.isPlatform(file.name));
            loadAll(ClassPath.supertypesFirst(files));
        }
        for (Path path : paths) {
            if (!ClassPath.isClassFile(path)) {
                addURL(path.toUri().toURL());
            }
        }
    }

    /** The classes that this loader has checked, in order. */
    public List<String> classes() {
        synchronized (tree) {
            return List.copyOf(checked.keySet());
        }
    }

    /** The members of those classes, such as {@code talk.A.foo(II)I} and {@code talk.A.level}. */
    public SortedSet<String> certified() {
        synchronized (tree) {
            return dictionaries().certified(number);
        }
    }

    /** The members that those classes assume something of, and that are not loaded yet. */
    public SortedSet<String> temp() {
        synchronized (tree) {
            return dictionaries()
                    .temp(number, name -> visible(name) == null && !tree.checker.isPlatform(name));
        }
    }

    /** Whether the promise holds for all that the tree has checked, so that it may run. */
    public boolean isComplete() {
        synchronized (tree) {
            return tree.checker.verdict().isOk();
        }
    }

    /**
     * No other class than the platform's comes from outside the tree. It would run unchecked, or
     * take the name of one that is checked later.
     */
    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Checked found;
        synchronized (tree) {
            found = visible(name);
            if (found == null && !tree.checker.isPlatform(name)) {
                throw new ClassNotFoundException(name + ": no such class has been checked");
            }
            if (found != null && !found.isCleared) {
                clearAll(name);
            }
        }
        return found == null ? tree.platform.loadClass(name) : found.owner.define(found.file);
    }

    /** The inherited one would define a class from a resource, unchecked. */
    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        return loadClass(name);
    }

    private Class<?> define(ClassFile file) {
        synchronized (getClassLoadingLock(file.name)) {
            Class<?> defined = findLoadedClass(file.name);
            return defined != null
                    ? defined
                    : defineClass(file.name, file.bytes, 0, file.bytes.length);
        }
    }

    private void clearAll(String wanted) throws ClassNotFoundException {
        Checker.Outcome verdict = tree.checker.verdict();
        if (!verdict.isOk()) {
            throw new ClassNotFoundException(wanted + ": it may not run yet: " + words(verdict));
        }
        for (Checked each : tree.uncleared) {
            each.isCleared = true;
        }
        tree.uncleared.clear();
    }

    private void loadAll(List<ClassFile> files) throws RejectedException {
        byte[] before = tree.checker.store();
        try {
            for (ClassFile file : files) {
                check(file);
            }
        } catch (RejectedException | RuntimeException | Error e) {
            tree.checker.restore(before);
            throw e;
        }
        files.forEach(this::keep);
    }

    private void check(ClassFile file) throws RejectedException {
        Checker.Outcome outcome = tree.checker.load(file.bytes, number);
        if (outcome.isOk()) {
            return;
        }
        String place = file.name + file.method(outcome.method);
        if (outcome.offset != Checker.Outcome.NOWHERE) {
            place += " (bytecode " + outcome.offset + ")";
        }
        String status = Generated.status(outcome.code);
        throw new RejectedException(file.name, status, place + ": " + words(outcome));
    }

    private void keep(ClassFile file) {
        Checked accepted = new Checked(this, file);
        checked.put(file.name, accepted);
        tree.uncleared.add(accepted);
    }

    /** The checker lets no name be in both a loader and its ancestor, so the order is no matter. */
    private Checked visible(String name) {
        Checked own = checked.get(name);
        return own != null || parent == null ? own : parent.visible(name);
    }

    private String words(Checker.Outcome outcome) {
        return Generated.words(outcome.code) + dictionaries().explain(outcome.record);
    }

    private Dictionaries dictionaries() {
        return new Dictionaries(tree.checker.store());
    }
}
