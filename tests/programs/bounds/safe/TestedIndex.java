// The index is tested against both ends of the array.
// policy: secret TestedIndex.secret; entry TestedIndex.run; sink Out.put; flows faults;
public class TestedIndex {
    static int secret;

    public static void run(int input) {
        int[] table = new int[4];
        int index = secret;
        if (index >= 0 && index < table.length) {
            secret = table[index];
        }
        Out.put(input);
    }
}
