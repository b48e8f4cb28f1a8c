package fee

import "testing"

func TestPostage(t *testing.T) {
	if Postage(1000) != 6 || Postage(10) != 4 || Postage(3000) != 30 {
		t.Error("wrong postage")
	}
}

func TestStamps(t *testing.T) {
	if Label("Ada") == "" || Stamps(3) != 3 {
		t.Error("wrong stamps")
	}
}
