/** The sink of the plain Java programs, as a card could hold it. */
public class Out {
    public static void put(int value) {}
}
