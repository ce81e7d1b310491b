package gridconfig

import (
	"fmt"

	"github.com/pergola-sim/pergola/render/overlay"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

const (
	mostCells = 10_000
	mostLines = 100_000
)

// grid is a square of cells round its origin, with levels of them above.
type grid struct {
	cells, levels int
	length        float64
	pose          spatial.Pose
	color         sdf.Color
	shown         bool
}

// ground is the grid that the view draws by itself.
var ground = grid{cells: 20, length: 1, pose: spatial.Identity(), color: sdf.Color{R: 0.12, G: 0.12, B: 0.12, A: 0.7}, shown: true}

var insertedColor = sdf.Color{R: 0.7, G: 0.7, B: 0.7, A: 1}

func readGrid(r *xmlfile.Reader, color sdf.Color) (grid, error) {
	g := grid{
		cells:  r.Int("horizontal_cell_count", r.Int("cell_count", ground.cells)),
		levels: r.Int("vertical_cell_count", 0),
		length: r.Float("cell_length", ground.length),
		pose:   r.Pose("pose", ground.pose),
		color:  sdf.ReadColor(r, "color", color),
		shown:  r.Bool("visible", true),
	}
	return g, g.check()
}

// write replaces what an element holds by what readGrid reads.
func (g grid) write(element *xmlfile.Draft) {
	element.Children = nil
	set := func(name, format string, values ...any) {
		element.Set(name, fmt.Sprintf(format, values...), element.Place)
	}
	at := g.pose.Position
	roll, pitch, yaw := g.pose.Rotation.RPY()
	set("horizontal_cell_count", "%d", g.cells)
	set("vertical_cell_count", "%d", g.levels)
	set("cell_length", "%g", g.length)
	set("pose", "%g %g %g %.12g %.12g %.12g", at.X, at.Y, at.Z, roll, pitch, yaw)
	set("color", "%g %g %g %g", g.color.R, g.color.G, g.color.B, g.color.A)
	if !g.shown {
		set("visible", "false")
	}
}

func (g grid) check() error {
	switch {
	case g.cells < 1 || g.cells > mostCells || g.levels < 0 || g.levels > mostCells:
		return fmt.Errorf("a grid has 1 to %d cells across and 0 to %[1]d upwards, not %d and %d", mostCells, g.cells, g.levels)
	case g.length <= 0:
		return fmt.Errorf("the length of a cell must be above zero, not %g", g.length)
	case g.levels > 0 && (g.cells+1)*(g.cells+2*g.levels+3) > mostLines:
		return fmt.Errorf("a grid of %d cells across and %d upwards has over %d lines", g.cells, g.levels, mostLines)
	}
	return nil
}

func (g grid) shape() overlay.Shape {
	var points []spatial.Vec3
	half := float64(g.cells) * g.length / 2
	for i := range g.cells + 1 {
		across := float64(i)*g.length - half
		for level := range g.levels + 1 {
			z := float64(level) * g.length
			points = append(points, spatial.V(across, -half, z), spatial.V(across, half, z), spatial.V(-half, across, z), spatial.V(half, across, z))
		}
		for j := 0; j <= g.cells && g.levels > 0; j++ {
			along := float64(j)*g.length - half
			points = append(points, spatial.V(across, along, 0), spatial.V(across, along, float64(g.levels)*g.length))
		}
	}
	return overlay.Shape{Form: overlay.Lines{Points: points}, Color: g.color, Pose: g.pose}
}
