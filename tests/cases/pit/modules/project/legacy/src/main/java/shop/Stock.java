package shop;

public class Stock {
    public static int boxes(int items) {
        int boxes = 0;
        while (items > 0) {
            items = items - 10;
            boxes++;
        }
        return boxes;
    }
}

class Shelf {
    static boolean isFull(int boxes) {
        return boxes >= 8;
    }
}
