// An element of a new array was never written.
// policy: secret PaddingIsZero.secret; entry PaddingIsZero.run; sink Out.put; flows faults;
public class PaddingIsZero {
    static int secret;

    public static void run(int input) {
        byte[] block = new byte[8];
        block[0] = (byte) secret;
        Out.put(block[7]);
    }
}
