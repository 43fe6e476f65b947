// The index is tested only against the end of the array, and may be negative.
// policy: secret TestedIndex.secret; entry TestedIndex.run; sink Out.put; flows faults;
public class TestedIndex {
    static int secret;

    public static void run(int input) {
        int[] table = new int[4];
        int index = secret;
        if (index < table.length) {
            secret = table[index]; // LEAK
        }
        Out.put(input);
    }
}
