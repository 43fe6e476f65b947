public class Out {
    static void put(int value) { System.out.println(value); }
}
