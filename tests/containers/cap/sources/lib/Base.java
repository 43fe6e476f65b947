package lib;

public interface Base extends javacard.framework.Shareable {
    byte omega();

    void beta(boolean flag);
}
