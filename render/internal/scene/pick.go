package scene

import (
	"math"

	"github.com/g3n/engine/material"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/spatial"
)

// Hit is where a ray meets a visual.
type Hit struct {
	// Model is the top-level model that holds Visual.
	Visual, Model ecs.Entity
	// Normal faces the ray.
	Point, Normal spatial.Vec3
}

// Pick returns the first surface of the world that a ray meets within a
// distance. The direction is a unit vector.
func (s *Scene) Pick(origin, direction spatial.Vec3, within float64) (hit Hit, found bool) {
	for _, v := range s.Visuals {
		if v.Overlay || !v.Drawable() || !v.Bounds.nearRay(origin, direction, within) {
			continue
		}
		if distance, normal, ok := v.raycast(origin, direction, within); ok && distance < within {
			within, found = distance, true
			hit = Hit{Visual: v.Entity, Point: origin.AddScaled(direction, distance), Normal: normal}
		}
	}
	if found {
		hit.Model = component.TopLevel(&s.replica, hit.Visual)
	}
	return hit, found
}

// nearRay reports whether a stretch of a ray passes through the bounding sphere.
func (b *Bounds) nearRay(origin, direction spatial.Vec3, length float64) bool {
	toCentre := b.Centre.Sub(origin)
	along := min(max(toCentre.Dot(direction), 0), length)
	return toCentre.AddScaled(direction, -along).Length() <= b.Radius
}

func (v *Visual) raycast(origin, direction spatial.Vec3, far float64) (distance float64, normal spatial.Vec3, hit bool) {
	world := v.MatrixWorld()
	// The axes are perpendicular, so each row of the inverse is an axis over its squared length.
	inverseRow := func(i int) spatial.Vec3 {
		axis := column(&world, i)
		return axis.Scale(1 / axis.Dot(axis))
	}
	toMesh := spatial.Mat3{X: inverseRow(0), Y: inverseRow(1), Z: inverseRow(2)}
	distance, normal, hit = v.Shape.Mesh.Raycast(
		toMesh.Apply(origin.Sub(v.Bounds.Centre)), toMesh.Apply(direction), far, v.Material.Side() == material.SideDouble)
	normal = toMesh.ApplyTransposed(normal).Normalized()
	return distance, normal.Scale(-math.Copysign(1, normal.Dot(direction))), hit
}
