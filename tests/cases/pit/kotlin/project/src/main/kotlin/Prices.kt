package shop

fun expensive(prices: List<Int>): Int {
    val found = prices.filter { it >= 100 }
    return found.size
}

fun double(price: Int) = price * 2

class Fee(private val limit: Int) {
    fun of(sum: Int): Int {
        if (sum > 0 && sum < limit) {
            return 5
        }
        return 0
    }

    fun steps(sum: Int): Int {
        var rest = sum
        while (rest != 0) {
            rest = rest / 2
        }
        return rest
    }
}
