package ifverifier.jvm;

import static ifverifier.jvm.Generated.*;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Reads a copy of the checker's store, to show what its two dictionaries hold. */
final class Dictionaries {
    private static final int OFFSET = (1 << 30) - 1;
    private final ByteBuffer store;

    Dictionaries(byte[] image) {
        store = ByteBuffer.wrap(image);
    }

    SortedSet<String> certified(int loader) {
        SortedSet<String> keys = new TreeSet<>();
        records(loader)
                .filter(at -> kind(at) == RECORD_METHOD || kind(at) == RECORD_FIELD)
                .forEach(at -> keys.add(key(at)));
        return keys;
    }

    /** The members that a loader's classes assume something of, in the classes that are missing. */
    SortedSet<String> temp(int loader, Predicate<String> isMissing) {
        SortedSet<String> keys = new TreeSet<>();
        records(loader)
                .filter(at -> kind(at) == RECORD_ASSUMPTION && isMissing.test(className(at)))
                .forEach(at -> keys.add(key(at)));
        return keys;
    }

    /** What a rejection or a verdict points to, as the end of a sentence; or nothing. */
    String explain(int record) {
        if (record == 0 || record >= store.limit()) {
            return ""; // The record was the rejected class's own.
        }
        switch (kind(record)) {
            case RECORD_ASSUMPTION:
                return " (see what " + className(owner(record)) + " assumes of " + key(record) + ")";
            case RECORD_METHOD:
            case RECORD_FIELD:
                return " (see " + key(record) + ")";
            case RECORD_DEMAND:
            case RECORD_OFFER:
                return " (see " + className(owner(record)) + ")";
            default:
                return "";
        }
    }

    private IntStream records(int loader) {
        int first = STORE_BUCKETS + 4 * (store.getChar(STORE_MASK) + 1);
        return IntStream.iterate(first, at -> at < store.limit(), this::next)
                .filter(at -> Byte.toUnsignedInt(store.get(at + AT_LOADER)) == loader);
    }

    private int next(int record) {
        return record + Math.max(store.getChar(record + AT_SIZE), AT_NAMES);
    }

    private int kind(int record) {
        return store.get(record + AT_KIND);
    }

    private int owner(int record) {
        return store.getInt(record + AT_OWNER) & OFFSET;
    }

    /** Such as {@code talk.A.foo(II)I} or {@code talk.A.level}. */
    private String key(int record) {
        int first = kind(record) == RECORD_ASSUMPTION ? 1 : 0;
        String member = name(record, first), descriptor = name(record, first + 1);
        return className(first == 1 ? record : owner(record))
                + "."
                + (member.isEmpty() ? "<clinit>" : member)
                + (descriptor.startsWith("(") ? descriptor : "");
    }

    private String className(int record) {
        return name(record, 0).replace('/', '.');
    }

    private String name(int record, int position) {
        int at = record + AT_NAMES;
        for (; position > 0; position--) {
            at += 2 + store.getChar(at);
        }
        try {
            return ClassFile.text(store.array(), at);
        } catch (IOException e) {
            return "?"; // The checker compares names as bytes, and leaves their spelling to the JVM.
        }
    }
}
