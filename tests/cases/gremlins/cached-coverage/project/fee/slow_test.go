package fee

import (
	"testing"
	"time"
)

func init() { time.Sleep(3 * time.Second) }

func TestSlowToStart(t *testing.T) {}
