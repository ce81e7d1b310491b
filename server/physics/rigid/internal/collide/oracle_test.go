package collide

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// body is a placed geometry. Its methods work from the SDF description alone and
// share nothing with the code under test.
type body struct {
	sdf.Geometry
	pose spatial.Pose
}

func (b body) String() string { return fmt.Sprintf("%+v at %v", b.Geometry, b.pose) }

// farthest returns a point of the surface that lies farthest in a direction.
func (b body) farthest(world vec) vec {
	d := b.pose.Rotation.Inverse().Rotate(world).Normalized()
	rim, top := vec{X: d.X, Y: d.Y}.Normalized().Scale(b.Radius), vec{Z: b.Length / 2}
	var candidates []vec
	switch b.Shape {
	case sdf.Box:
		for i := range 8 {
			candidates = append(candidates, b.Size.Mul(spatial.V(float64(i&1)-0.5, float64(i>>1&1)-0.5, float64(i>>2)-0.5)))
		}
	case sdf.Sphere, sdf.Capsule:
		candidates = []vec{d.Scale(b.Radius).Add(top), d.Scale(b.Radius).Sub(top)}
	case sdf.Cylinder:
		candidates = []vec{rim.Add(top), rim.Sub(top)}
	case sdf.Cone:
		candidates = []vec{top, rim.Sub(top)}
	default:
		stretched := d.Mul(b.Radii)
		candidates = []vec{stretched.Mul(b.Radii).Scale(1 / stretched.Length())}
	}
	best := candidates[0]
	for _, c := range candidates {
		if c.Dot(d) > best.Dot(d) {
			best = c
		}
	}
	return b.pose.Apply(best)
}

// outside is negative inside the body and, near the surface, the height over it.
func (b body) outside(world vec) float64 {
	p := b.pose.Inverse().Apply(world)
	rho, half := math.Hypot(p.X, p.Y), b.Length/2
	switch b.Shape {
	case sdf.Plane:
		return p.Dot(b.Normal)
	case sdf.Box:
		return max(math.Abs(p.X)-b.Size.X/2, math.Abs(p.Y)-b.Size.Y/2, math.Abs(p.Z)-b.Size.Z/2)
	case sdf.Sphere, sdf.Capsule:
		return math.Hypot(rho, max(0, math.Abs(p.Z)-half)) - b.Radius
	case sdf.Cylinder:
		return max(rho-b.Radius, math.Abs(p.Z)-half)
	case sdf.Cone:
		return max(-half-p.Z, (rho*b.Length+(p.Z-half)*b.Radius)/math.Hypot(b.Length, b.Radius))
	default:
		shrink := spatial.V(1/b.Radii.X, 1/b.Radii.Y, 1/b.Radii.Z)
		unit := p.Mul(shrink)
		return (unit.Length() - 1) / unit.Normalized().Mul(shrink).Length()
	}
}

func gapAlong(a, b body, n vec) float64 {
	return b.farthest(n.Neg()).Sub(a.farthest(n)).Dot(n)
}

// bruteForceGap tries a thousand directions and climbs from the best. The true
// separation is at least what it returns.
func bruteForceGap(a, b body, r *rand.Rand) float64 {
	best, bestGap := vec{}, math.Inf(-1)
	try := func(n vec) {
		if gap := gapAlong(a, b, n); gap > bestGap {
			best, bestGap = n, gap
		}
	}
	for range 600 {
		try(randomDirection(r))
	}
	for step := 0.3; step > 1e-7; step *= 0.965 {
		try(best.AddScaled(randomDirection(r), step).Normalized())
	}
	return bestGap
}

var finiteShapes = []sdf.Shape{sdf.Box, sdf.Sphere, sdf.Cylinder, sdf.Capsule, sdf.Cone, sdf.Ellipsoid}

func randomDirection(r *rand.Rand) vec {
	return spatial.V(r.NormFloat64(), r.NormFloat64(), r.NormFloat64()).Normalized()
}

func logUniform(r *rand.Rand, low, high float64) float64 {
	return low * math.Pow(high/low, r.Float64())
}

// randomGeometry makes a shape of about a size. One in three has round figures, so
// that faces and edges of two shapes coincide exactly.
func randomGeometry(r *rand.Rand, shape sdf.Shape, size float64) sdf.Geometry {
	d := spatial.V(size, size, size)
	if r.IntN(3) > 0 {
		d = d.Mul(spatial.V(logUniform(r, 0.2, 5), logUniform(r, 0.2, 5), logUniform(r, 0.2, 5)))
	}
	g := sdf.Geometry{Shape: shape, Size: d, Radii: d.Scale(0.5), Radius: d.X / 2, Length: d.Z}
	if shape == sdf.Sphere {
		g.Length = 0
	}
	return g
}

// randomRotation is arbitrary, or square with the axes, or very nearly so.
func randomRotation(r *rand.Rand) spatial.Quat {
	quarter := func() float64 { return float64(r.IntN(4)) * math.Pi / 2 }
	square := spatial.RPY(quarter(), quarter(), quarter())
	switch r.IntN(6) {
	case 0:
		return spatial.NoRotation()
	case 1:
		return square
	case 2:
		return spatial.RPY(0, 0, r.Float64()*7).Mul(square)
	case 3:
		return spatial.AxisAngle(randomDirection(r), logUniform(r, 1e-12, 0.1)).Mul(square)
	}
	return spatial.AxisAngle(randomDirection(r), r.Float64()*7)
}

// randomNormal favours the directions in which faces and straight lines meet.
func randomNormal(r *rand.Rand, a, b body) vec {
	axisOf := func(of body) vec {
		return of.pose.Rotation.Rotate([6]vec{{X: 1}, {Y: 1}, {Z: 1}, {X: -1}, {Y: -1}, {Z: -1}}[r.IntN(6)])
	}
	n := [6]vec{
		axisOf(a), axisOf(b), axisOf(a).Cross(axisOf(b)),
		axisOf(a).Cross(randomDirection(r)), axisOf(b).Cross(randomDirection(r)),
	}[r.IntN(6)]
	if n.Length() < 1e-3 {
		return randomDirection(r)
	}
	return n.Normalized()
}

// somewhereFarthest returns a random point of the face, line or point that lies
// farthest in a direction.
func (b body) somewhereFarthest(r *rand.Rand, n vec) vec {
	corner := func() vec { return b.farthest(n.AddScaled(randomDirection(r), 1e-13)) }
	p := corner()
	for range r.IntN(3) {
		p = p.AddScaled(corner().Sub(p), r.Float64())
	}
	return p
}

// placedApart moves b so that the two bodies face each other along n across a gap,
// which is then their exact distance if it is not negative.
func placedApart(r *rand.Rand, a, b body, n vec, gap float64) body {
	shift := a.somewhereFarthest(r, n).AddScaled(n, gap).Sub(b.somewhereFarthest(r, n.Neg()))
	b.pose.Position = b.pose.Position.Add(shift)
	return b
}
