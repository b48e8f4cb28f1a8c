package shop;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class ShopTest {
    @Test
    public void halves() {
        assertEquals(3, Halves.of(8));
    }

    @Test
    public void fee() {
        assertEquals(13, Fee.of(5));
    }
}
