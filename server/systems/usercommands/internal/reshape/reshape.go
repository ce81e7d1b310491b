// Package reshape works out what becomes of shapes and their mass when they are stretched.
package reshape

import (
	"fmt"
	"math"
	"strconv"

	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// The lengths, in metres, that an edit may give a shape.
const (
	shortest = 1e-6
	longest  = 1e6
)

// Along returns how much the axes of a turned frame grow when its parent's grow by factors.
func Along(rotation spatial.Quat, factors spatial.Vec3) spatial.Vec3 {
	growth := func(axis spatial.Vec3) float64 { return Tidy(rotation.Rotate(axis).Mul(factors).Length()) }
	return spatial.V(growth(spatial.V(1, 0, 0)), growth(spatial.V(0, 1, 0)), growth(spatial.V(0, 0, 1)))
}

// Tidy drops the last digits of a product, so that 0.1 times 3 is saved as 0.3.
func Tidy(value float64) float64 {
	tidy, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 14, 64), 64) // it reads what it wrote
	return tidy
}

// Scale returns the tidy product of two vectors, part by part.
func Scale(v, factors spatial.Vec3) spatial.Vec3 {
	v = v.Mul(factors)
	return spatial.V(Tidy(v.X), Tidy(v.Y), Tidy(v.Z))
}

// Stretch returns a shape that has grown by a factor along each of its axes, as nearly as its kind can.
func Stretch(g sdf.Geometry, by spatial.Vec3) (sdf.Geometry, error) {
	radial := by.X
	if max(by.Y, 1/by.Y) > max(by.X, 1/by.X) {
		radial = by.Y
	}
	switch g.Shape {
	case sdf.Box, sdf.Plane:
		g.Size = Scale(g.Size, by)
	case sdf.Sphere, sdf.Ellipsoid:
		radii := Scale(halfSize(g), by)
		if g = (sdf.Geometry{Shape: sdf.Ellipsoid, Radii: radii}); radii.X == radii.Y && radii.Y == radii.Z {
			g = sdf.Geometry{Shape: sdf.Sphere, Radius: radii.X}
		}
	case sdf.Cylinder, sdf.Cone:
		g.Radius, g.Length = Tidy(g.Radius*radial), Tidy(g.Length*by.Z)
	case sdf.Capsule: // Its length from end to end follows, as far as its caps allow.
		half := float64(halfSize(g).Z * by.Z)
		g.Radius = Tidy(g.Radius * radial)
		g.Length = max(Tidy(2*(half-g.Radius)), shortest)
	case sdf.Mesh:
		g.Scale = Scale(g.Scale, by)
	case sdf.Empty:
		return g, nil
	default:
		return g, fmt.Errorf("a %s cannot be resized", g.Shape)
	}
	return g, Check(g)
}

// halfSize returns half the extent of a plain shape along each axis, and the scale of a mesh.
func halfSize(g sdf.Geometry) spatial.Vec3 {
	switch g.Shape {
	case sdf.Sphere:
		return spatial.V(g.Radius, g.Radius, g.Radius)
	case sdf.Ellipsoid:
		return g.Radii
	case sdf.Cylinder, sdf.Cone:
		return spatial.V(g.Radius, g.Radius, g.Length/2)
	case sdf.Capsule:
		return spatial.V(g.Radius, g.Radius, float64(g.Length/2)+g.Radius)
	case sdf.Mesh, sdf.Polyline:
		return spatial.V(math.Abs(g.Scale.X), math.Abs(g.Scale.Y), math.Abs(g.Scale.Z))
	default:
		return g.Size.Scale(0.5)
	}
}

// Check refuses a shape with a length that is not a sensible positive number.
func Check(g sdf.Geometry) error {
	var lengths []float64
	switch g.Shape {
	case sdf.Box:
		lengths = []float64{g.Size.X, g.Size.Y, g.Size.Z}
	case sdf.Plane:
		if !(math.Abs(g.Normal.Length()-1) < 1e-6) {
			return fmt.Errorf("the normal of a plane needs the length 1, not %g", g.Normal.Length())
		}
		lengths = []float64{g.Size.X, g.Size.Y}
	case sdf.Cylinder, sdf.Cone, sdf.Capsule:
		lengths = []float64{g.Radius, g.Length}
	default:
		half := halfSize(g)
		lengths = []float64{half.X, half.Y, half.Z}
	}
	for _, length := range lengths {
		if !(length >= shortest && length <= longest) {
			return fmt.Errorf("a %s cannot measure %g; give from %g to %g", g.Shape, length, shortest, longest)
		}
	}
	return nil
}
