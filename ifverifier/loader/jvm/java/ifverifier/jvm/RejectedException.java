package ifverifier.jvm;

/** The checker rejected a class. The dictionaries are as they were, and nothing was defined. */
public final class RejectedException extends Exception {
    private static final long serialVersionUID = 1;
    private final String className, status;

    RejectedException(String className, String status, String message) {
        super(message);
        this.className = className;
        this.status = status;
    }

    /** The class's name, or its file's if it is too damaged to have one. */
    public String className() {
        return className;
    }

    /** The checker's {@code ifv_status} without its prefix, such as {@code LEAK}. */
    public String status() {
        return status;
    }
}
