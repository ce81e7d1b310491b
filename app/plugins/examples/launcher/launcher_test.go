package launcher

import (
	"testing"

	"github.com/pergola-sim/pergola/app/guitest"
)

func TestTheButtonAddsAModel(t *testing.T) {
	panel := guitest.Load(t, Register, "<height>3</height>")
	panel.UntilShown("Models: 0")
	panel.Tap("Drop a ball")
	panel.UntilShown("Models: 1")
}
