package shop;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import org.junit.Test;

public class StockTest {
    @Test
    public void fillsBoxes() {
        assertEquals(2, Stock.boxes(15));
        assertTrue(Shelf.isFull(9));
    }
}
