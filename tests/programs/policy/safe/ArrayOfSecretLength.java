// An array of secret length is kept in a field whose length is secret.
// policy: flows implicit;
// policy: secret ArrayOfSecretLength.secret; entry ArrayOfSecretLength.run; sink Out.put;
// policy: secret ArrayOfSecretLength.pin.length;
public class ArrayOfSecretLength {
    static int secret;
    static int[] pin;

    public static void run(int input) {
        pin = new int[secret & 3];
    }
}
