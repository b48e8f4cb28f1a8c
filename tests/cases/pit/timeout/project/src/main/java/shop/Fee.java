package shop;

public class Fee {
    public static int of(int weight) {
        if (weight > 0 && weight < 20) {
            return weight * 2 + 3;
        }
        return 50;
    }
}
