package shop

fun generated(price: Int) = price + 1
