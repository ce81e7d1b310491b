package visualizations

import (
	"math"
	"slices"

	"github.com/pergola-sim/pergola/app/plugins/internal/grab"
	"github.com/pergola-sim/pergola/render/overlay"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

var violet = sdf.Color{R: 0.55, G: 0.05, B: 0.75, A: 1}

// massOf returns the inertial of a link, unless it is static and so its mass plays no part.
func massOf(view ecs.View, e ecs.Entity) (sdf.Inertial, bool) {
	inertial, found := component.Inertial.Get(view, e)
	static := func(holder ecs.Entity) bool { return component.Static.Has(view, holder) }
	return inertial, found && inertial.Mass > 0 && !slices.ContainsFunc(component.Path(view, e), static)
}

func centreOfMass(view ecs.View, e ecs.Entity) (shapes []overlay.Shape) {
	inertial, found := massOf(view, e)
	if !found {
		return nil
	}
	for i, color := range [...]sdf.Color{overlay.Ink, overlay.Yellow, overlay.Ink} {
		dot := overlay.Dots{Points: []spatial.Vec3{inertial.Pose.Position}, Size: [...]float64{15, 12, 5}[i]}
		shapes = append(shapes, overlay.Shape{Form: dot, Color: color, Entity: e, OnTop: true})
	}
	return shapes
}

// inertia draws the box of even density that has a link's mass and inertia.
func inertia(view ecs.View, e ecs.Entity) []overlay.Shape {
	inertial, found := massOf(view, e)
	if !found {
		return nil
	}
	moments, rotation := principalAxes(inertial.Inertia)
	side := func(own, second, third float64) float64 { return math.Sqrt(max(6*(second+third-own)/inertial.Mass, 0)) }
	size := spatial.V(side(moments.X, moments.Y, moments.Z), side(moments.Y, moments.X, moments.Z), side(moments.Z, moments.X, moments.Y))
	pose := inertial.Pose.Mul(spatial.Pose{Rotation: rotation})
	return []overlay.Shape{
		{Form: overlay.Solid{Geometry: sdf.Geometry{Shape: sdf.Box, Size: size}}, Color: overlay.Faded(violet, 0.3), Entity: e, Pose: pose},
		// A box that is too small is hidden in its visual, and is as wrong as one that is too large.
		{Form: overlay.Lines{Points: grab.BoxEdges(size), Width: 1.5}, Color: violet, Entity: e, Pose: pose, OnTop: true},
	}
}

// principalAxes finds the frame in which an inertia is diagonal, by Jacobi's rotations.
func principalAxes(inertia spatial.Mat3) (moments spatial.Vec3, rotation spatial.Quat) {
	const sweeps = 10
	rotation, m := spatial.NoRotation(), inertia
	for i := range 3 * sweeps {
		axis, product, difference := spatial.V(0, 0, 1), m.X.Y, m.X.X-m.Y.Y
		switch i % 3 {
		case 1:
			axis, product, difference = spatial.V(1, 0, 0), m.Y.Z, m.Y.Y-m.Z.Z
		case 2:
			axis, product, difference = spatial.V(0, 1, 0), m.Z.X, m.Z.Z-m.X.X
		}
		if math.Abs(product) > 1e-12*(m.X.X+m.Y.Y+m.Z.Z) {
			rotation = rotation.Mul(spatial.AxisAngle(axis, math.Atan(2*product/difference)/2))
			m = inertia.Rotated(rotation.Inverse())
		}
	}
	return spatial.V(m.X.X, m.Y.Y, m.Z.Z), rotation
}
