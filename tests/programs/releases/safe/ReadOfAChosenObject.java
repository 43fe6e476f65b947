// Which object's field is read is not released.
// policy: secret ReadOfAChosenObject.secret; entry ReadOfAChosenObject.run; sink Out.put;
// policy: secret ReadOfAChosenObject.Slot.value; declassify read ReadOfAChosenObject.Slot.value in ReadOfAChosenObject.run because "shown";
public class ReadOfAChosenObject {
    static int secret;

    static class Slot {
        final int value;

        Slot(int value) {
            this.value = value;
        }
    }

    public static void run(int input) {
        Slot first = new Slot(1), second = new Slot(2);
        Out.put((input > 0 ? first : second).value);
    }
}
