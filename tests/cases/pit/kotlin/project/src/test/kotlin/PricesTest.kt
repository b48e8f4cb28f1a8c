package shop

import org.junit.jupiter.api.Assertions.assertEquals
import org.junit.jupiter.api.Test

class PricesTest {
    @Test
    fun `counts the expensive prices`() {
        assertEquals(1, expensive(listOf(5, 200)))
        double(0)
    }

    @Test
    fun `adds a fee`() {
        assertEquals(5, Fee(50).of(10))
        assertEquals(0, Fee(50).steps(1))
    }
}
