package fee

func Postage(grams int) int {
	switch {
	case grams > 2000:
		return grams / 100
	}
	if grams <= 0 {
		return -1
	}
	if grams >= 500 {
		return 4 + grams/500
	}
	return 2 * 2
}

func Label(name string) string {
	return "To: " + name
}

func Stamps(cents int) (count int) {
	for cents != 0 {
		cents--
		count++
	}
	return count
}
