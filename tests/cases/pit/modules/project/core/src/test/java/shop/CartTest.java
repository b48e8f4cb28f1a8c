package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class CartTest {
    final Cart cart = new Cart();

    @Test
    void addsTheFee() {
        cart.add(0);
        cart.add(10);
        assertEquals(16, cart.total());
        cart.label();
        cart.clear();
    }

    @Nested
    class Expensive {
        @Test
        void counts() {
            cart.add(200);
            assertEquals(1, cart.expensive());
        }
    }
}
