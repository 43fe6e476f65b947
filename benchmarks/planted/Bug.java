import javax.tools.JavaFileObject;

/** One change to a source file. It keeps every line's number. */
record Bug(Bug.Kind kind, JavaFileObject file, String text, int start, int end, String replacement) {
    enum Kind {
        ENCRYPTION_DELETED,
        ENCRYPTION_HALVED,
        ENCRYPTION_CONDITIONAL,
        OFFSET_MOVED,
        REPLY_TOO_LONG,
        WIPE_REMOVED,
        WIPE_HALVED,
        CHECK_REMOVED,
        CHECK_INVERTED,
        FLAG_NOT_CLEARED;

        @Override
        public String toString() {
            return name().toLowerCase(java.util.Locale.ROOT).replace('_', '-');
        }
    }

    String original() {
        return text.substring(start, end);
    }

    long line() {
        return 1 + lineEnds(text.substring(0, start));
    }

    /** The whole file, with the bug. */
    String planted() {
        String padding = "\n".repeat((int) lineEnds(original()));
        return text.substring(0, start) + replacement + padding + text.substring(end);
    }

    private static long lineEnds(String text) {
        return text.chars().filter(each -> each == '\n').count();
    }
}
