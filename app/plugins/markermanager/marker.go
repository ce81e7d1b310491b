package markermanager

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/pergola-sim/pergola/render/overlay"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// marker is all that the requests for one name have said.
type marker struct {
	kind   msgs.Marker_Type
	parent ecs.Entity
	pose   spatial.Pose
	scale  spatial.Vec3
	color  sdf.Color
	points []spatial.Vec3
	// colors are those of the first points.
	colors []sdf.Color
	text   string
	// remaining is the simulated time left, or zero for ever.
	remaining time.Duration

	shapes []overlay.Shape
}

func newMarker() *marker {
	return &marker{pose: spatial.Identity(), scale: spatial.V(1, 1, 1), color: overlay.Orange}
}

// changed returns the marker with what a request gives in place of what it had.
func (m *marker) changed(request *msgs.Marker) (marker, error) {
	next := *m
	next.kind, next.text = cmp.Or(request.GetType(), m.kind), cmp.Or(request.GetText(), m.text)
	next.remaining = request.GetLifetime().Duration()
	if request.GetPose() != nil {
		next.pose = request.GetPose().Spatial()
	}
	if request.GetScale() != nil {
		next.scale = request.GetScale().Vec3()
	}
	next.color = colorOf(request.GetMaterial(), m.color)
	if len(request.GetPoint()) > 0 {
		next.points = nil
	}
	if len(request.GetPoint())+len(request.GetMaterials()) > 0 {
		next.colors = nil
	}
	for _, material := range request.GetMaterials() {
		next.colors = append(next.colors, colorOf(material, next.color))
	}
	finite := next.pose.IsFinite() && next.scale.IsFinite()
	for _, point := range request.GetPoint() {
		next.points, finite = append(next.points, point.Vec3()), finite && point.Vec3().IsFinite()
	}
	next.colors = next.colors[:min(len(next.colors), len(next.points))]
	switch _, known := msgs.Marker_Type_name[int32(next.kind)]; {
	case next.kind == msgs.Marker_NONE:
		return next, errors.New("a new marker needs a type")
	case !known:
		return next, fmt.Errorf("there is no type %d", next.kind)
	case !finite:
		return next, errors.New("its pose, scale or a point is not a number")
	case next.remaining < 0:
		return next, errors.New("its lifetime is below zero")
	}
	return next, nil
}

func colorOf(material *msgs.Material, fallback sdf.Color) sdf.Color {
	if color := cmp.Or(material.GetDiffuse(), material.GetAmbient(), material.GetEmissive()); color != nil {
		return color.SDF()
	}
	return fallback
}

func (m *marker) build() []overlay.Shape {
	shape := overlay.Shape{Color: m.color, Entity: m.parent, Pose: m.pose}
	if m.kind != msgs.Marker_AXIS {
		shape.Form = m.form()
		return []overlay.Shape{shape}
	}
	shapes := []overlay.Shape{shape, shape, shape}
	shapes[0].Form, shapes[0].Color = overlay.Arrow{To: spatial.V(m.scale.X, 0, 0)}, overlay.Red
	shapes[1].Form, shapes[1].Color = overlay.Arrow{To: spatial.V(0, m.scale.Y, 0)}, overlay.Green
	shapes[2].Form, shapes[2].Color = overlay.Arrow{To: spatial.V(0, 0, m.scale.Z)}, overlay.Blue
	return shapes
}

func (m *marker) form() overlay.Form {
	const lineWidth, smallestDot = 1.5, 3
	points, colors := m.vertices()
	switch m.kind {
	case msgs.Marker_LINE_LIST, msgs.Marker_LINE_STRIP:
		return overlay.Lines{Points: points, Colors: colors, Strip: m.kind == msgs.Marker_LINE_STRIP, Width: lineWidth}
	case msgs.Marker_POINTS:
		return overlay.Dots{Points: m.points, Colors: colors, Size: max(m.scale.X, smallestDot)}
	case msgs.Marker_TRIANGLE_LIST:
		return overlay.Triangles{Points: points, Colors: colors}
	case msgs.Marker_TRIANGLE_STRIP, msgs.Marker_TRIANGLE_FAN:
		fan := m.kind == msgs.Marker_TRIANGLE_FAN
		return overlay.Triangles{Points: unfold(points, fan), Colors: unfold(colors, fan)}
	case msgs.Marker_TEXT:
		return overlay.Text{Text: m.text, Size: 14}
	case msgs.Marker_ARROW:
		if len(points) >= 2 {
			return overlay.Arrow{From: points[0], To: points[1], Width: 3}
		}
		return overlay.Arrow{To: spatial.V(m.scale.X, 0, 0), Width: 3}
	default:
		return m.solid()
	}
}

// vertices returns the points, scaled, and a colour for each or for none.
func (m *marker) vertices() (points []spatial.Vec3, colors []sdf.Color) {
	for i, point := range m.points {
		points = append(points, point.Mul(m.scale))
		if i < len(m.colors) {
			colors = append(colors, m.colors[i])
		} else if len(m.colors) > 0 {
			colors = append(colors, m.color)
		}
	}
	return points, colors
}

// unfold turns the corners of a strip or a fan into those of separate triangles.
func unfold[T any](corners []T, fan bool) (separate []T) {
	for i := 2; i < len(corners); i++ {
		first := corners[i-2]
		if fan {
			first = corners[0]
		}
		separate = append(separate, first, corners[i-1], corners[i])
	}
	return separate
}

// solid returns a shape whose extent along each axis is the scale.
func (m *marker) solid() overlay.Form {
	size := spatial.V(math.Abs(m.scale.X), math.Abs(m.scale.Y), math.Abs(m.scale.Z))
	geometry := sdf.Geometry{Radius: size.X / 2, Length: size.Z}
	switch m.kind {
	case msgs.Marker_BOX:
		geometry = sdf.Geometry{Shape: sdf.Box, Size: size}
	case msgs.Marker_CYLINDER, msgs.Marker_CONE:
		if geometry.Shape = sdf.Cylinder; m.kind == msgs.Marker_CONE {
			geometry.Shape = sdf.Cone
		}
		if size.X != size.Y {
			return oval(size, m.kind == msgs.Marker_CONE)
		}
	case msgs.Marker_CAPSULE:
		geometry.Shape, geometry.Length = sdf.Capsule, max(size.Z-size.X, 0)
	default:
		geometry = sdf.Geometry{Shape: sdf.Ellipsoid, Radii: size.Scale(0.5)}
	}
	return overlay.Solid{Geometry: geometry}
}

// oval returns a cylinder or a cone whose base is an ellipse, which no geometry of SDF has.
func oval(size spatial.Vec3, pointed bool) overlay.Triangles {
	const sides = 48
	top, bottom := spatial.V(0, 0, size.Z/2), spatial.V(0, 0, -size.Z/2)
	rim := func(i int, centre spatial.Vec3) spatial.Vec3 {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / sides)
		return centre.Add(spatial.V(cos*size.X/2, sin*size.Y/2, 0))
	}
	var points []spatial.Vec3
	for i := range sides {
		a, b := rim(i, bottom), rim(i+1, bottom)
		if points = append(points, bottom, a, b); pointed {
			points = append(points, a, b, top)
			continue
		}
		c, d := rim(i, top), rim(i+1, top)
		points = append(points, a, b, c, b, c, d, c, d, top)
	}
	return overlay.Triangles{Points: points, Shaded: true}
}
