package sites;

public class Calls {
    interface Giver {
        int give();
    }

    static class Other {
        static int get() {
            return 1;
        }
    }

    static Other other;

    static int get() {
        return 0;
    }

    static int plain() {
        return get() + get();
    }

    static int mixed() {
        return get() + Other.get() + get();
    }

    static int overloaded() {
        return get() + get();
    }

    static int overloaded(int more) {
        return get() + more;
    }

    static Giver referring() {
        get();
        return Calls::get;
    }

    static void finishing() {
        try {
            plain();
        } finally {
            get();
        }
    }
}
