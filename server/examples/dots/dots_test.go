package dots

import (
	"bytes"
	"testing"

	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/simtest"
)

func TestThePuckIsInTheMiddleOfThePicture(t *testing.T) {
	world := simtest.Load(t, "dots.sdf", Register)
	received := simtest.Listen[*msgs.Image](world, "/camera")
	world.Step(300)
	if len(received()) == 0 {
		t.Fatal("the camera gave no picture")
	}
	pixels := received()[0].GetData()
	corner, middle := pixels[:3], pixels[3*(120*320+160):][:3]
	if !bytes.Equal(corner, []byte{0, 0, 0}) || !bytes.Equal(middle, []byte{255, 102, 25}) {
		t.Errorf("the corner is %v and the middle %v, want black and orange", corner, middle)
	}
}
