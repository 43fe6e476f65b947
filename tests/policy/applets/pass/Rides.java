package pass;

public interface Rides extends javacard.framework.Shareable {
    boolean reserve();

    void take();

    void refund();
}
