package main

import "testing"

func TestChecksNothing(t *testing.T) {
	toGrams(2)
}
