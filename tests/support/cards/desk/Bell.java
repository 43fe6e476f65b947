package $card.desk;

public interface Bell extends javacard.framework.Shareable {
    void ring(byte value);

    byte ask(byte value);
}
