package shop;

import java.util.ArrayList;
import java.util.List;

public class Cart {
    private final List<Integer> prices = new ArrayList<>();
    private int changes;

    public void add(int price) {
        if (price > 0 && price < 1000) {
            prices.add(price);
        }
        changes++;
    }

    public void clear() {
        prices.clear();
    }

    public long expensive() {
        return prices.stream().filter(price -> price >= 100).count();
    }

    public int total() {
        int sum = 0;
        for (int index = 0; index < prices.size(); index++) {
            sum += prices.get(index);
        }
        System.getLogger("shop").log(System.Logger.Level.DEBUG, sum - 1);
        return sum + Fee.of(sum) + 1;
    }

    public String label() {
        return "cart " + changes;
    }

    public static class Fee {
        static int of(int sum) {
            return sum < 50 ? 5 : 0;
        }
    }
}
