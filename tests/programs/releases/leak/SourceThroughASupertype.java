// The call names an interface, and may run the source.
// policy: secret SourceThroughASupertype.secret; entry SourceThroughASupertype.run; sink Out.put;
// policy: source SourceThroughASupertype.Sensor.fill in SourceThroughASupertype.run at 1;
// runs: same (the source gives a constant)
public class SourceThroughASupertype {
    static int secret;

    interface Filler {
        void fill(int[] into);
    }

    static class Sensor implements Filler {
        public void fill(int[] into) {
            into[0] = 7;
        }
    }

    public static void run(int input) {
        Filler filler = new Sensor();
        int[] first = new int[1], second = new int[1];
        filler.fill(first);
        new Sensor().fill(second);
        Out.put(first[0]); // LEAK
    }
}
