package bank;

abstract class Base extends javacard.framework.Applet {
    short count;

    void erase() {
        count = 0;
    }
}
