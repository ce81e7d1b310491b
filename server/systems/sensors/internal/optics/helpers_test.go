package optics

import (
	"testing"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/rendering"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

func read(t testing.TB, kind Kind, content string) (*Camera, problem.List) {
	t.Helper()
	document, err := xmlfile.Parse([]byte("<camera>\n"+content+"</camera>"), "world.sdf")
	if err != nil {
		t.Fatal(err)
	}
	return Read(kind, document.Roots()[0], "eye")
}

func mustRead(t testing.TB, kind Kind, content string) *Camera {
	t.Helper()
	c, problems := read(t, kind, content)
	if problems.Has(problem.Warning) {
		t.Fatal(problems)
	}
	return c
}

// scene gives the colour and the depth along a ray.
type scene func(ray point) (color [3]byte, depth float32)

func uniform(red, green, blue byte, depth float32) scene {
	return func(point) ([3]byte, float32) { return [3]byte{red, green, blue}, depth }
}

// shoot draws a scene as the contract in package rendering says, and develops it.
func shoot(t testing.TB, c *Camera, wanted Outputs, seed Seed, look scene) Pictures {
	t.Helper()
	view := c.View(spatial.Identity(), wanted)
	var frame rendering.Frame
	for row := range view.Height {
		for column := range view.Width {
			y := (float64(row) + 0.5 - view.Cy) / view.Fy
			color, depth := look(point{(float64(column) + 0.5 - view.Cx - view.Skew*y) / view.Fx, y})
			if view.Color {
				frame.Color = append(frame.Color, color[:]...)
			}
			if view.Depth {
				frame.Depth = append(frame.Depth, depth)
			}
		}
	}
	pictures, err := c.Develop(view, frame, wanted, seed)
	if err != nil {
		t.Fatal(err)
	}
	return pictures
}
