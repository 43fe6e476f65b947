// The source is implemented by a final method of a class that does not have its interface.
// policy: secret SourceInheritedAndFinal.secret; entry SourceInheritedAndFinal.run; sink Out.put;
// policy: source SourceInheritedAndFinal.Reader.read in SourceInheritedAndFinal.run;
public class SourceInheritedAndFinal {
    static int secret;

    interface Reader {
        int read();
    }

    static class Base {
        public final int read() {
            return 7;
        }
    }

    static class Sensor extends Base implements Reader {}

    public static void run(int input) {
        Base base = new Sensor();
        int value = base.read();
        ((Reader) base).read();
        Out.put(input);
    }
}
