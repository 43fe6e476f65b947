package ifverifier.jvm;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/** The C checker and its store, for one tree of loaders. Only one thread may call it at a time. */
final class Checker {
    /** What a call gave: a status and a reason, and the {@code ifv_place} that goes with them. */
    static final class Outcome {
        static final int NOWHERE = 0xFFFF;
        final int code, method, offset, record;

        private Outcome(int code, int[] place) {
            this.code = code;
            method = place[0];
            offset = place[1];
            record = place[2];
        }

        boolean isOk() {
            return code == Generated.OK;
        }
    }

    static final int MAX_LOADERS = 255;

    // binding.c reads these.
    private static final int FORMAT = 0, LOAD = 1, VERDICT = 2, STORE_USED = 3, IS_PLATFORM = 4;
    private static final int BUCKETS = 1 << 15;

    private static final int INPUT = 0, STORE = 2;
    private static final int FIRST_STORE_BYTES = 1 << 18, MAX_STORE_BYTES = 1 << 29;
    private static final int SCRATCH_BYTES = 8 << 16;
    private static final byte[] NOTHING = {};
    private static final ByteBuffer CONTRACTS;

    static {
        System.load(besideTheJar(System.mapLibraryName("ifverifier-loader")).toString());
        byte[] image = image("contracts.bin");
        CONTRACTS = ByteBuffer.allocateDirect(image.length).put(image);
    }

    private final ByteBuffer workspace =
            ByteBuffer.allocateDirect(workspaceBytes() + Long.BYTES).alignedSlice(Long.BYTES);
    private final ByteBuffer[] areas = {
        ByteBuffer.allocateDirect(1 << 16),
        CONTRACTS,
        ByteBuffer.allocateDirect(FIRST_STORE_BYTES),
        ByteBuffer.allocateDirect(SCRATCH_BYTES),
    };
    private final ByteBuffer parents = ByteBuffer.allocateDirect(MAX_LOADERS + 1);
    private final int[] place = new int[3];
    private int loaders = 1;

    Checker(byte[] policy) {
        Outcome outcome = growing(FORMAT, policy, 0);
        if (!outcome.isOk()) {
            throw new IllegalArgumentException(
                    "the compiled policy or the contracts cannot be used ("
                            + Generated.status(outcome.code)
                            + "); write them again with `ifverifier images --jvm`");
        }
    }

    /** One of the files that {@code ifverifier images} writes beside the jar. */
    static byte[] image(String name) {
        try {
            return Files.readAllBytes(besideTheJar(name));
        } catch (IOException e) {
            throw new UncheckedIOException(besideTheJar(name) + ": cannot be read", e);
        }
    }

    private static Path besideTheJar(String name) {
        try {
            var jar = Checker.class.getProtectionDomain().getCodeSource().getLocation();
            return Path.of(jar.toURI()).resolveSibling(name);
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Returns the new loader's number. The root has 0. */
    int addLoader(int parent) {
        if (loaders == MAX_LOADERS) {
            throw new IllegalStateException("a tree has at most " + MAX_LOADERS + " loaders");
        }
        parents.put(loaders, (byte) parent);
        return loaders++;
    }

    Outcome load(byte[] classFile, int loader) {
        return growing(LOAD, classFile, loader);
    }

    Outcome verdict() {
        return new Outcome(call(VERDICT, NOTHING, 0), place);
    }

    boolean isPlatform(String className) {
        ByteArrayOutputStream name = new ByteArrayOutputStream();
        try {
            new DataOutputStream(name).writeUTF(className.replace('.', '/'));
        } catch (IOException tooLong) {
            return false;
        }
        return call(IS_PLATFORM, name.toByteArray(), 0) == 1;
    }

    /** A copy of the store. */
    byte[] store() {
        byte[] image = new byte[call(STORE_USED, NOTHING, 0)];
        areas[STORE].clear().get(image);
        return image;
    }

    void restore(byte[] image) {
        areas[STORE].clear().put(image);
    }

    /** A call that fails changes nothing, so it can be made again with a larger store. */
    private Outcome growing(int function, byte[] input, int loader) {
        int code;
        while ((code = call(function, input, loader)) == Generated.WHY_NO_ROOM
                && areas[STORE].capacity() < MAX_STORE_BYTES) {
            ByteBuffer larger = ByteBuffer.allocateDirect(2 * areas[STORE].capacity());
            areas[STORE] = larger.put(areas[STORE].clear());
        }
        return new Outcome(code, place);
    }

    private int call(int function, byte[] input, int loader) {
        if (input.length > areas[INPUT].capacity()) {
            areas[INPUT] = ByteBuffer.allocateDirect(input.length);
        }
        areas[INPUT].clear().put(input);
        return call(function, workspace, areas, input.length, parents, loader, place);
    }

    private static native int workspaceBytes();

    private static native int call(int function, ByteBuffer workspace, ByteBuffer[] areas,
            int inputBytes, ByteBuffer parents, int loader, int[] place);
}
