package main

func toGrams(kilos int) int {
	return kilos * 1000
}

func main() {}
