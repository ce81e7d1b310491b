package transformcontrol

import (
	"math"

	"github.com/pergola-sim/pergola/app/plugins/internal/grab"
	"github.com/pergola-sim/pergola/render/overlay"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

var (
	axisColors = [3]sdf.Color{overlay.Red, overlay.Green, overlay.Blue}
	// rim sets the white ring off from a pale ground.
	rim = sdf.Color{R: 0.25, G: 0.25, B: 0.27, A: 1}
)

func onTop(form overlay.Form, color sdf.Color) overlay.Shape {
	return overlay.Shape{Form: form, Color: color, OnTop: true}
}

func line(points []spatial.Vec3, width float64, color sdf.Color) overlay.Shape {
	return onTop(overlay.Lines{Points: points, Strip: true, Width: width}, color)
}

// fan fills the triangles between a point and a line.
func fan(from spatial.Vec3, edge []spatial.Vec3, color sdf.Color) overlay.Shape {
	var corners []spatial.Vec3
	for i := range len(edge) - 1 {
		corners = append(corners, from, edge[i], edge[i+1])
	}
	return onTop(overlay.Triangles{Points: corners}, color)
}

func (h handle) color() sdf.Color {
	if h.kind == free || h.kind == body {
		return overlay.White
	}
	return axisColors[h.axis]
}

// shapes draws the gizmo with one handle lit.
func (g gizmo) shapes(lit handle) (shapes []overlay.Shape) {
	for _, f := range g.figures() {
		shapes = append(shapes, g.figureShapes(f, f.handle == lit)...)
	}
	return shapes
}

func (g gizmo) figureShapes(f figure, lit bool) []overlay.Shape {
	const knobSide = 11
	color, width, fill := f.color(), 3.0, 0.35
	if lit {
		color, width, fill = overlay.Yellow, 4, 0.7
	}
	switch {
	case g.mode == rotating && f.kind == free:
		return []overlay.Shape{line(f.points, width+1, rim), line(f.points, width-1, color)}
	case g.mode == rotating:
		return []overlay.Shape{line(f.points, width, color)}
	case f.kind == free:
		return []overlay.Shape{
			onTop(overlay.Dots{Points: f.points, Size: 9 + 1.5*width}, overlay.Ink), onTop(overlay.Dots{Points: f.points, Size: 6 + 1.5*width}, color),
		}
	case f.kind == acrossAxis:
		return []overlay.Shape{line(f.points, 1.5, color), fan(f.points[0], f.points[1:4], overlay.Faded(color, fill))}
	case g.mode == moving:
		return []overlay.Shape{onTop(overlay.Arrow{From: f.points[0], To: f.points[1], Width: width}, color)}
	}
	knob := onTop(overlay.Solid{Geometry: sdf.Geometry{Shape: sdf.Box, Size: spatial.V(1, 1, 1).Scale((knobSide + width - 3) * g.unit)}}, color)
	knob.Pose = spatial.Pose{Position: f.points[1], Rotation: g.rotation}
	return []overlay.Shape{line(f.points, width, color), knob}
}

// shapes draws the handle that is held, how far it has gone, and the read-out.
func (d *drag) shapes() (shapes []overlay.Shape) {
	const guideLength, labelRise = 4000, outerRadius + 22
	g := d.gizmo
	g.centre = g.centre.Add(d.shift)
	g.unit = g.scale * d.pixelSize(g.centre)
	if d.held.kind == alongAxis && g.mode != resizing {
		axis := g.axes[d.held.axis]
		guide := line([]spatial.Vec3{g.at(axis, -guideLength), g.at(axis, guideLength)}, 1.5, overlay.Faded(d.held.color(), 0.7))
		guide.OnTop = false
		shapes = append(shapes, guide)
	}
	switch g.mode {
	case rotating:
		normal, radius := d.ring()
		sector := g.arc(normal, d.spoke, math.Mod(d.angle, 2*math.Pi), radius)
		shapes = append(shapes, line(g.circle(normal, radius), 3, d.held.color()), fan(g.centre, sector, overlay.Faded(overlay.Yellow, 0.4)),
			line([]spatial.Vec3{sector[0], g.centre, sector[len(sector)-1]}, 2, overlay.Yellow))
	case resizing:
		for axis := range 3 {
			g.arms[axis] = g.arms[axis].Scale(part(d.factors, axis))
		}
		for _, f := range g.figures() {
			if f.kind == alongAxis && (part(d.factors, f.axis) != 1 || f.handle == d.held) {
				f.points[0] = g.centre
				shapes = append(shapes, g.figureShapes(f, true)...)
			}
		}
	default:
		start := []spatial.Vec3{d.gizmo.centre}
		shapes = append(shapes, line(append(start, g.centre), 1.5, overlay.Faded(overlay.Ink, 0.6)), onTop(overlay.Dots{Points: start, Size: 6}, overlay.Ink))
		shapes = append(shapes, g.shapes(d.held)...)
	}
	return append(shapes, grab.Label(d.readout, g.centre, labelRise))
}
