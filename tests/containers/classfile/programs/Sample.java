package sample;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.function.IntSupplier;

/** A little of everything that a class file can hold. */
@Sample.Visible(
        text = "h\u00e9\0\ud83d\ude00",
        number = -7,
        big = 1L << 40,
        real = 0.5,
        flag = true,
        type = byte[].class,
        policy = RetentionPolicy.CLASS,
        nested = {@Sample.Invisible("a"), @Sample.Invisible("b")})
@Sample.Invisible("class")
public class Sample implements Runnable {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Visible {
        String text();

        int number();

        long big();

        double real();

        boolean flag();

        Class<?> type();

        RetentionPolicy policy();

        Invisible[] nested();
    }

    @interface Invisible {
        String value();
    }

    @Invisible("field")
    private static long total = 1234567890123L;

    @Invisible("method")
    static int twice(int given) {
        int doubled = given * 2;
        return doubled;
    }

    native void outside();

    @Override
    public void run() {
        IntSupplier supplier = () -> twice(21);
        int[][] grid = new int[2][3];
        try {
            switch (supplier.getAsInt()) {
                case 41: total += 1; break;
                case 42: total += 2; break;
                case 43: total += 3; break;
                default: total = 0;
            }
            switch (grid.length) {
                case 2: total *= 2; break;
                case 2000: total = 0; break;
                default: total = 1;
            }
        } catch (IllegalStateException e) {
            total = -1;
        } finally {
            System.out.println("total " + total);
        }
    }

    public static void main(String[] arguments) {
        new Sample().run();
    }
}
