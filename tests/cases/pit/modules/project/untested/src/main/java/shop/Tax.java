package shop;

public class Tax {
    public static int of(int price) {
        return price / 5;
    }
}
