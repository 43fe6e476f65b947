package ifverifier.jvm;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * The bytes of a class, and the few names in them that a loader needs. Nothing here is trusted: the
 * checker reads the bytes for itself, and the JVM defines them under no name but their own.
 */
final class ClassFile {
    static final int MAX_BYTES = 1 << 26;

    final byte[] bytes;
    final String name;
    final List<String> supertypes = new ArrayList<>();
    private final int[] constants;
    private final int members;

    /** {@code origin} stands for the name in a message, if there is none. */
    ClassFile(byte[] bytes, String origin) throws RejectedException {
        this.bytes = bytes;
        if (bytes.length > MAX_BYTES) {
            throw new RejectedException(origin, "UNSUPPORTED", origin + ": it is over 64 MB");
        }
        try {
            ByteBuffer in = ByteBuffer.wrap(bytes).position(8);
            constants = indexConstants(in);
            skip(in, 2);
            name = className(in.getChar());
            supertypes.add(className(in.getChar()));
            for (int count = in.getChar(); count > 0; count--) {
                supertypes.add(className(in.getChar()));
            }
            members = in.position();
        } catch (IOException | RuntimeException e) {
            String words = origin + ": it is not a well-formed class file";
            throw new RejectedException(origin, "BAD_CLASS", words);
        }
    }

    /** The name of the method at this position, with a dot before it; or nothing. */
    String method(int position) {
        try {
            ByteBuffer in = ByteBuffer.wrap(bytes).position(members);
            skipMembers(in, in.getChar());
            if (position >= in.getChar()) {
                return "";
            }
            skipMembers(in, position);
            return "." + text(bytes, constants[in.getChar(in.position() + 2)]);
        } catch (IOException | RuntimeException e) {
            return "";
        }
    }

    /** The name at {@code at}: two bytes of length, then modified UTF-8. */
    static String text(byte[] bytes, int at) throws IOException {
        return DataInputStream.readUTF(
                new DataInputStream(new ByteArrayInputStream(bytes, at, bytes.length - at)));
    }

    private String className(int constant) throws IOException {
        int utf8 = ByteBuffer.wrap(bytes).getChar(constants[constant]);
        return text(bytes, constants[utf8]).replace('/', '.');
    }

    /** Where each constant starts, after its tag. The tags are those of the JVM's specification. */
    private static int[] indexConstants(ByteBuffer in) throws IOException {
        int[] starts = new int[in.getChar()];
        for (int index = 1; index < starts.length; index++) {
            int tag = in.get();
            starts[index] = in.position();
            switch (tag) {
                case 1: skip(in, in.getChar()); break;
                case 7: case 8: case 16: case 19: case 20: skip(in, 2); break;
                case 15: skip(in, 3); break;
                case 3: case 4: case 9: case 10: case 11: case 12: case 17: case 18:
                    skip(in, 4);
                    break;
                case 5: case 6: // A long or a double counts for two.
                    skip(in, 8);
                    index++;
                    break;
                default: throw new IOException("a constant is of no known kind");
            }
        }
        return starts;
    }

    private static void skipMembers(ByteBuffer in, int count) {
        for (; count > 0; count--) {
            skip(in, 6);
            for (int attributes = in.getChar(); attributes > 0; attributes--) {
                skip(in, 2);
                skip(in, Math.toIntExact(Integer.toUnsignedLong(in.getInt())));
            }
        }
    }

    private static void skip(ByteBuffer in, int count) {
        in.position(in.position() + count);
    }
}
