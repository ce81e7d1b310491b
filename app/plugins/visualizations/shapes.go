package visualizations

import (
	"cmp"
	"math"
	"slices"

	"github.com/pergola-sim/pergola/render/overlay"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

func restyled(form overlay.Form) func(ecs.View, ecs.Entity) []overlay.Shape {
	return func(view ecs.View, e ecs.Entity) []overlay.Shape {
		if !component.Visual.Has(view, e) {
			return nil
		}
		return []overlay.Shape{{Form: form, Entity: e}}
	}
}

func collision(view ecs.View, e ecs.Entity) []overlay.Shape {
	if !component.Collision.Has(view, e) {
		return nil
	}
	geometry, opacity := component.Geometry.Of(view, e), 0.6
	if geometry.Shape == sdf.Plane || geometry.Shape == sdf.Heightmap {
		opacity = 0.2 // Or nothing would stand out from the ground.
	}
	return []overlay.Shape{{Form: overlay.Solid{Geometry: geometry}, Color: overlay.Faded(overlay.Orange, opacity), Entity: e}}
}

func axes(e ecs.Entity, length, width float64) []overlay.Shape {
	return []overlay.Shape{
		{Form: overlay.Arrow{To: spatial.V(length, 0, 0), Width: width}, Color: overlay.Red, Entity: e, OnTop: true},
		{Form: overlay.Arrow{To: spatial.V(0, length, 0), Width: width}, Color: overlay.Green, Entity: e, OnTop: true},
		{Form: overlay.Arrow{To: spatial.V(0, 0, length), Width: width}, Color: overlay.Blue, Entity: e, OnTop: true},
	}
}

// frame names a model above its axes and a link below them, as the two often share an origin.
func frame(view ecs.View, e ecs.Entity) []overlay.Shape {
	isModel := component.Model.Has(view, e)
	if !isModel && !component.Link.Has(view, e) {
		return declaredFrames(view, e)
	}
	length, width := sizeOf(view, e), 1.5
	label := overlay.Shape{Entity: e, Color: overlay.Ink}
	text := overlay.Text{Text: component.Name.Of(view, e), Size: 11, Rise: -20, Background: overlay.Faded(overlay.White, 0.75)}
	if isModel {
		length, width = 1.4*length, 2.5
		label.Color, label.Pose = overlay.White, spatial.At(0, 0, length)
		text.Rise, text.Background = 16, overlay.Faded(overlay.Ink, 0.8)
	}
	label.Form = text
	return slices.Concat(axes(e, length, width), []overlay.Shape{label}, declaredFrames(view, e))
}

// declaredFrames draws the <frame>s of a model or the world.
func declaredFrames(view ecs.View, holder ecs.Entity) (shapes []overlay.Shape) {
	for _, f := range component.Frames.Of(view, holder) {
		carrier := holder
		if f.Link != "" {
			carrier = component.Find(view, holder, component.Link, f.Link)
		}
		if carrier == ecs.None {
			continue // Its link has been removed.
		}
		text := overlay.Text{Text: f.Name, Size: 11, Rise: 16, Background: overlay.Faded(overlay.Yellow, 0.75)}
		for _, shape := range append(axes(carrier, 0.6*sizeOf(view, carrier), 1.5), overlay.Shape{Form: text, Color: overlay.Ink, Entity: carrier}) {
			shape.Pose = f.Pose
			shapes = append(shapes, shape)
		}
	}
	return shapes
}

func joint(view ecs.View, e ecs.Entity) []overlay.Shape {
	spec, isJoint := component.Joint.Get(view, e)
	if !isJoint {
		return nil
	}
	size := sizeOf(view, spec.Child)
	shapes := axes(e, 0.5*size, 1.5)
	add := func(form overlay.Form) {
		shapes = append(shapes, overlay.Shape{Form: form, Color: overlay.Yellow, Entity: e, OnTop: true})
	}
	moving := spec.Axes[:1]
	switch spec.Type {
	case sdf.Fixed:
		moving = nil
	case sdf.Ball:
		moving = nil
		for _, axis := range [...]spatial.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
			add(overlay.Lines{Points: arc(axis, 0.4*size, 0, 2*math.Pi), Strip: true, Width: 2})
		}
	case sdf.Universal, sdf.Revolute2:
		moving = spec.Axes[:]
	default:
	}
	for _, axis := range moving {
		shaft := overlay.Arrow{To: axis.Direction.Scale(1.2 * size), Width: 3}
		if spec.Type == sdf.Prismatic || spec.Type == sdf.Screw {
			shaft.From = axis.Direction.Scale(-0.6 * size)
		}
		if add(shaft); spec.Type != sdf.Prismatic {
			turn := arc(axis.Direction, 0.4*size, 0.8*size, 1.7*math.Pi)
			add(overlay.Lines{Points: turn[:len(turn)-4], Strip: true, Width: 2})
			add(overlay.Arrow{From: turn[len(turn)-7], To: turn[len(turn)-1], Width: 2})
		}
	}
	return shapes
}

// arc returns points that turn about an axis by the right-hand rule, at a height along it.
func arc(axis spatial.Vec3, radius, height, angle float64) []spatial.Vec3 {
	points, upright := make([]spatial.Vec3, 41), spatial.Between(spatial.V(0, 0, 1), axis)
	for i := range points {
		sin, cos := math.Sincos(angle * float64(i) / float64(len(points)-1))
		points[i] = upright.Rotate(spatial.V(radius*cos, radius*sin, height))
	}
	return points
}

// sizeOf returns a length in proportion to the largest shape that an entity holds.
func sizeOf(view ecs.View, e ecs.Entity) float64 {
	if size := largestShape(view, e); size > 0 {
		return min(max(0.8*size, 0.01), 1.5)
	}
	return 0.2
}

// largestShape leaves out the ground, and takes the middle one of a shape's three extents, so that a rod is small.
func largestShape(view ecs.View, e ecs.Entity) (size float64) {
	g := component.Geometry.Of(view, e)
	extent := g.Radii.Scale(2).Add(spatial.V(2*g.Radius, 2*g.Radius, cmp.Or(g.Length, 2*g.Radius)))
	if g.Shape == sdf.Box {
		extent = g.Size
	} else if g.Mesh != nil {
		low, high := g.Mesh.Bounds()
		extent = high.Sub(low).Mul(g.Scale)
	}
	x, y, z := math.Abs(extent.X), math.Abs(extent.Y), math.Abs(extent.Z)
	size = max(min(x, y), min(max(x, y), z), max(x, y, z)/4)
	for child := range view.Children(e) {
		size = max(size, largestShape(view, child))
	}
	return size
}
