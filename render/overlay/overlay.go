// Package overlay describes what a plugin adds to the 3D view: handles, markers,
// outlines and the like. Camera sensors never see them, they cast no shadows, and
// picking passes through them.
//
// Lengths are in metres. Widths and sizes are in the window's units, which are
// pixels unless the screen is scaled, and stay the same at any distance.
package overlay

import (
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// Shape is a form with a colour and a place. Any part of it that is not a number is left out.
type Shape struct {
	Form Form
	// Color is linear, as in SDF. An alpha below 1 makes the shape translucent.
	Color sdf.Color
	// Entity, unless it is zero, carries the shape, which moves and goes with it.
	Entity ecs.Entity
	// Pose is in the frame of Entity, or of the world. The zero value is no offset.
	Pose spatial.Pose
	// OnTop shows the shape through whatever is in front of it.
	OnTop bool
}

// Form is one of the types of this package.
type Form interface{ form() }

// Lines are smooth lines between each pair of points.
type Lines struct {
	Points []spatial.Vec3
	// Colors, if there is one for each point, replace the shape's colour.
	Colors []sdf.Color
	// Strip joins each point to the next instead.
	Strip bool
	// Width is 1 if it is left out.
	Width float64
}

// Dots are round points.
type Dots struct {
	Points []spatial.Vec3
	// Colors, if there is one for each point, replace the shape's colour.
	Colors []sdf.Color
	// Size is their diameter, and 4 if it is left out.
	Size float64
}

// Triangles are made of each three points, and are seen from both sides.
type Triangles struct {
	Points []spatial.Vec3
	// Colors, if there is one for each point, replace the shape's colour.
	Colors []sdf.Color
	// Shaded darkens those that face away from the viewer, which shows a solid's form.
	Shaded bool
}

// Solid is any of SDF's geometries, lit from the viewer and not by the world's lights.
type Solid struct{ Geometry sdf.Geometry }

// Arrow is a line with a head at To.
type Arrow struct {
	From, To spatial.Vec3
	// Width is the line's, and 2 if it is left out. The head is in proportion.
	Width float64
}

// Text is a label that faces the viewer, centred on the shape's origin.
type Text struct {
	Text string
	// Size is the height of the letters, and 13 if it is left out.
	Size float64
	// Rise lifts it up the screen by so many units, or lowers it.
	Rise float64
	// Background is the colour of a plate behind it. The zero value is none. A plate that would
	// cover an earlier one moves up to clear it, or down if Rise is negative.
	Background sdf.Color
}

// Outline draws a line round all that the shape's entity holds, also where that is hidden.
type Outline struct {
	// Width is 2 if it is left out, and at most 8.
	Width float64
}

// Wireframe shows only the edges of all that the shape's entity holds, in their own colours.
type Wireframe struct{}

// SeeThrough makes all that the shape's entity holds translucent.
type SeeThrough struct{}

func (Lines) form()      {}
func (Dots) form()       {}
func (Triangles) form()  {}
func (Solid) form()      {}
func (Arrow) form()      {}
func (Text) form()       {}
func (Outline) form()    {}
func (Wireframe) form()  {}
func (SeeThrough) form() {}

// The colours of Pergola's own tools. Red, Green and Blue are those of the X, Y and Z axes.
var (
	Red    = sdf.Color{R: 0.8, G: 0.045, B: 0.045, A: 1}
	Green  = sdf.Color{R: 0.06, G: 0.48, B: 0.06, A: 1}
	Blue   = sdf.Color{R: 0.03, G: 0.18, B: 0.9, A: 1}
	Orange = sdf.Color{R: 1, G: 0.3, B: 0.01, A: 1}
	Yellow = sdf.Color{R: 1, G: 0.7, B: 0.02, A: 1}
	White  = sdf.Color{R: 1, G: 1, B: 1, A: 1}
	Ink    = sdf.Color{R: 0.015, G: 0.017, B: 0.022, A: 1}
)

// Faded returns a colour with another alpha.
func Faded(color sdf.Color, alpha float64) sdf.Color {
	color.A = alpha
	return color
}
