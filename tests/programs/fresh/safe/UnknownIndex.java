// A store's index may be the one that is read.
// policy: secret UnknownIndex.secret; entry UnknownIndex.run; sink Out.put; flows faults;
public class UnknownIndex {
    static int secret;

    public static void run(int input) {
        int[] pair = new int[2];
        pair[0] = input;
        pair[1] = secret;
        Out.put(pair[0]);
    }
}
