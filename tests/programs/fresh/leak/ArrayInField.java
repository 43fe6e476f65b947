// An array is put in a field, and filled through it.
// policy: secret ArrayInField.secret; entry ArrayInField.run; sink Out.put; flows faults;
public class ArrayInField {
    static int secret;

    static class Order {
        int[] parts;
    }

    public static void run(int input) {
        Order order = new Order();
        order.parts = new int[2];
        order.parts[0] = input;
        order.parts[0] = secret;
        Out.put(order.parts[0]);
    }
}
