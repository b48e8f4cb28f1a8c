package shop;

public class Halves {
    public static int of(int size) {
        int steps = 0;
        while (size != 1) {
            size = size / 2;
            steps = steps + 1;
        }
        return steps;
    }
}
