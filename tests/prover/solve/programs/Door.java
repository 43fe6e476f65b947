class Door {
    static void unlock() {}
    static void enter() {}
    static void step() { enter(); }
    static void open() { unlock(); }

    static void polite() { open(); step(); }
    static void sometimes(boolean b) { if (b) open(); step(); }
    static void recovers() { try { open(); } catch (RuntimeException e) { step(); } }
    static void recurses(int n) { if (n > 0) recurses(n - 1); else step(); }
    static void knocks(Visitor v) { v.visit(); }

    interface Visitor { void visit(); }
    static class Guest implements Visitor { public void visit() { polite(); } }
    static class Burglar implements Visitor { public void visit() { enter(); } }

    static int count(int n) {
        int i = 0;
        while (n != 0) i += 1;
        return i;
    }

    static int clamp() {
        int i = 0;
        while (i < 10) i += 1;
        return i;
    }
}
