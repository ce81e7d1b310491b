package buoyancy

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

func shapes() []sdf.Geometry {
	return []sdf.Geometry{
		{Shape: sdf.Box, Size: spatial.V(1, 2, 0.5)}, {Shape: sdf.Sphere, Radius: 0.7}, {Shape: sdf.Ellipsoid, Radii: spatial.V(1, 0.3, 0.6)},
		{Shape: sdf.Cylinder, Radius: 0.5, Length: 1.5}, {Shape: sdf.Cone, Radius: 0.8, Length: 1.5}, {Shape: sdf.Capsule, Radius: 0.5, Length: 1},
	}
}

func contains(g sdf.Geometry, p spatial.Vec3) bool {
	across, along := math.Hypot(p.X, p.Y), math.Abs(p.Z)-g.Length/2
	switch g.Shape {
	case sdf.Box:
		return max(math.Abs(p.X)/g.Size.X, math.Abs(p.Y)/g.Size.Y, math.Abs(p.Z)/g.Size.Z) < 0.5
	case sdf.Ellipsoid:
		return spatial.V(p.X/g.Radii.X, p.Y/g.Radii.Y, p.Z/g.Radii.Z).Length() < 1
	case sdf.Cylinder:
		return along < 0 && across < g.Radius
	case sdf.Cone:
		return along < 0 && across < g.Radius*(0.5-p.Z/g.Length)
	}
	return math.Hypot(across, max(along, 0)) < g.Radius
}

func TestCutsAgreeWithCountingPoints(t *testing.T) {
	const n, cell = 80, 2.0 / 80
	up := spatial.V(0.3, -0.5, 0.8).Normalized()
	for _, g := range shapes() {
		for _, level := range []float64{-3, -0.2, 0.3, 3} {
			var want bulk
			for i := range n * n * n {
				p := spatial.V(float64(i%n)+0.5, float64(i/n%n)+0.5, float64(i/n/n)+0.5).Scale(cell).Sub(spatial.V(1, 1, 1))
				if p.Dot(up) < level && contains(g, p) {
					want.add(bulk{1, p}, cell*cell*cell)
				}
			}
			h := newHull(g)
			if got := h.below(up, level); !(math.Abs(got.amount-want.amount) < 0.007*h.volume && got.moment.Sub(want.moment).Length() < 0.004*h.volume) {
				t.Errorf("a %s cut at %g gives %v, want %v", g.Shape, level, got, want)
			}
		}
	}
}

func TestBothSidesOfACutMakeTheWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		h := newHull(rapid.SampledFrom(shapes()).Draw(t, "shape"))
		v := rapid.SliceOfN(rapid.Float64Range(-2, 2), 3, 3).Draw(t, "cut")
		up := spatial.RPY(v[0], v[1], 0).Rotate(spatial.V(0, 0, 1))
		rest := h.whole()
		rest.add(h.below(up, v[2]), -1)
		rest.add(h.below(up.Neg(), -v[2]), -1)
		if !(math.Abs(rest.amount)+rest.moment.Length() < 1e-12) {
			t.Fatalf("%v is left over", rest)
		}
	})
}
