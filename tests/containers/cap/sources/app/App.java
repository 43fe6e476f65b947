package app;

import javacard.framework.*;
import lib.*;

public class App extends Applet {
    static byte[] table = {1, 2, 3};
    static short seven = 7;
    static short last;
    Impl impl = new Impl();

    static class Impl extends Part {
        public void hook(short amount) {
            big += amount;
        }

        public void alpha() {
            super.alpha();
        }

        public short zeta(byte[] bytes, short at) {
            return bytes[at]++;
        }

        public int wide(int x, short y) {
            switch (x) {
                case 1: case 2: case 3: return 4;
            }
            switch (x) {
                case 100000: return 1;
                case 5: return 2;
            }
            big = x;
            x += 300;
            return x * y;
        }

        public byte omega() {
            throw new ISOException((short) 1);
        }

        public void beta(boolean flag) {}
    }

    public static void install(byte[] bytes, short at, byte length) {
        new App().register();
    }

    public Shareable getShareableInterfaceObject(AID client, byte parameter) {
        return impl;
    }

    public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        Api api = impl;
        try {
            try {
                buffer[0] = (byte) api.wide(buffer[1], Part.twice(seven));
            } catch (ISOException e) {
                last = api.omega();
            }
        } finally {
            Part.count = table[0];
        }
    }
}
