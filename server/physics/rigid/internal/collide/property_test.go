package collide

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

var effort = flag.Int("effort", 1, "multiplies the number of random cases")

// forEveryPair runs a property on seeded random bodies of every two finite shapes,
// from 1 mm to 1 km in size, and one time in four very unequal.
func forEveryPair(t *testing.T, cases int, property func(r *rand.Rand, a, b body) error) {
	t.Helper()
	for i, first := range finiteShapes {
		for j, second := range finiteShapes[i:] {
			failures := 0
			for seed := range cases * *effort {
				r := rand.New(rand.NewPCG(uint64(10*i+j), uint64(seed)))
				sizeA := logUniform(r, 1e-3, 1e3)
				sizeB := sizeA
				if r.IntN(4) == 0 {
					sizeB = logUniform(r, 1e-3, 1e3)
				}
				a := body{randomGeometry(r, first, sizeA), spatial.Pose{Rotation: randomRotation(r)}}
				b := body{randomGeometry(r, second, sizeB), spatial.Pose{Rotation: randomRotation(r)}}
				if err := property(r, a, b); err != nil {
					if failures++; failures <= 2 {
						t.Errorf("%s of %.2g m and %s of %.2g m, seed %d: %v", first, sizeA, second, sizeB, seed, err)
					}
				}
			}
			if failures > 2 {
				t.Errorf("%s and %s: %d failures in all", first, second, failures)
			}
		}
	}
}

// sound checks that a manifold's points lie on both surfaces, and that its normal
// leads out of the overlap that it reports.
func sound(a, b body, m Manifold, size, margin float64) error {
	if m.Count == 0 {
		return errors.New("no contact")
	}
	if math.Abs(m.Normal.Length()-1) > 1e-9 {
		return fmt.Errorf("normal %v is not a unit vector", m.Normal)
	}
	tolerance := 2e-3*size + 0.1*math.Abs(leastSeparation(m))
	for i, p := range m.Points[:m.Count] {
		half := m.Normal.Scale(p.Separation / 2)
		offA, offB := a.outside(p.Position.Sub(half)), b.outside(p.Position.Add(half))
		if !onSurface(a, offA, tolerance) || !onSurface(b, offB, tolerance) || p.Separation > margin {
			return fmt.Errorf("point %d of %d, feature %x, is %.3g and %.3g sizes off the surfaces, at a separation of %.3g",
				i, m.Count, p.Feature, offA/size, offB/size, p.Separation/size)
		}
		for _, other := range m.Points[:i] {
			if other.Feature == p.Feature {
				return fmt.Errorf("feature %x comes twice", p.Feature)
			}
		}
	}
	return nil
}

// onSurface allows for the higher end of a leaning capsule, whose lowest point lies
// inside the straight part.
func onSurface(b body, off, tolerance float64) bool {
	return off <= tolerance && (off >= -tolerance || b.Shape == sdf.Capsule && off > -0.3*b.Radius-tolerance)
}

// snapped reports whether a normal is that of a flat face, which stands in for any
// within flatTilt of it.
func snapped(a, b body, n vec) bool {
	for _, of := range []body{a, b} {
		local := absolute(of.pose.Rotation.Inverse().Rotate(n))
		if of.Shape == sdf.Box && max(local.X, local.Y) > 1-1e-14 ||
			(of.Shape == sdf.Box || of.Shape == sdf.Cylinder || of.Shape == sdf.Cone) && local.Z > 1-1e-14 {
			return true
		}
	}
	return false
}

func thinner(t *testing.T, a, b body) float64 {
	t.Helper()
	return min(a.shape(t).Thickness(), b.shape(t).Thickness())
}

func TestDistanceIsExactForEveryPair(t *testing.T) {
	forEveryPair(t, 1500, func(r *rand.Rand, a, b body) error {
		size, n := thinner(t, a, b), randomNormal(r, a, b)
		gap := [3]float64{0, logUniform(r, 1e-12, 1e-3), logUniform(r, 1e-3, 1)}[r.IntN(3)] * size
		b = placedApart(r, a, b, n, gap)
		margin := gap + 0.01*size
		m := collideOnce(t, a, b, margin)
		if err := sound(a, b, m, size, margin); err != nil {
			return err
		}
		tolerance := 1e-4*size + 1e-8*max(a.shape(t).Reach(), b.shape(t).Reach())
		onFace := snapped(a, b, m.Normal)
		if onFace {
			tolerance += overhangDepth*size + flatTilt*min(a.shape(t).Reach(), b.shape(t).Reach())
		}
		if got := leastSeparation(m); math.Abs(got-gap) > tolerance {
			return fmt.Errorf("separation is %.3g sizes, want %.3g", got/size, gap/size)
		}
		if gap > 1e-3*size && !onFace && m.Normal.Sub(n).Length() > math.Sqrt(4*depthTolerance*size/gap) {
			return fmt.Errorf("normal is %v, want %v", m.Normal, n)
		}
		if gap > 1e-3*size && collideOnce(t, a, b, 0.5*gap).Count > 0 {
			return errors.New("a contact beyond the margin")
		}
		return nil
	})
}

func TestOverlapMatchesBruteForceForEveryPair(t *testing.T) {
	forEveryPair(t, 150, func(r *rand.Rand, a, b body) error {
		size := thinner(t, a, b)
		switch r.IntN(4) {
		case 0: // Their centres coincide.
		case 1:
			b.pose.Position = randomNormal(r, a, b).Scale(size * r.Float64() / 4)
		default:
			b = placedApart(r, a, b, randomNormal(r, a, b), -size*logUniform(r, 1e-9, 0.5))
		}
		want := bruteForceGap(a, b, r)
		margin := size
		m := collideOnce(t, a, b, margin)
		if err := sound(a, b, m, size, margin); err != nil {
			return err
		}
		got, tolerance := leastSeparation(m), 1e-4*size+0.01*math.Abs(want)
		if got < want-tolerance-overhangDepth*size {
			return fmt.Errorf("separation is %.5g sizes, but %.5g is possible", got/size, want/size)
		}
		reach := a.shape(t).Reach() + b.shape(t).Reach()
		if along := gapAlong(a, b, m.Normal); got < along-tolerance || got > along+tolerance+2*flatTilt*reach {
			return fmt.Errorf("separation is %.5g sizes, but %.5g along the normal", got/size, along/size)
		}
		return nil
	})
}

func TestCacheDoesNotChangeTheSeparation(t *testing.T) {
	forEveryPair(t, 40, func(r *rand.Rand, a, b body) error {
		c := newCouple(t, a, b)
		b = placedApart(r, a, b, randomNormal(r, a, b), 0)
		margin, reach := 0.02*c.size, b.shape(t).Reach()
		slide, spin, stride := randomDirection(r), randomDirection(r), c.size*logUniform(r, 1e-6, 0.01)
		for step := range 60 {
			b.pose.Position = b.pose.Position.AddScaled(slide, stride)
			b.pose.Rotation = spatial.AxisAngle(spin, stride/reach).Mul(b.pose.Rotation).Normalized()
			warm, cold := c.collide(a, b, margin), collideOnce(t, a, b, 10*margin)
			got, want := min(leastSeparation(warm), margin), min(leastSeparation(cold), margin)
			// In an overlap, or within the slack of one, two ways out may both be best among their neighbours.
			if math.Abs(got-want) > 5e-4*c.size && !(max(got, want) < 3*clipSlack*c.size && min(got, want) >= -shallowDepth*c.size) {
				return fmt.Errorf("step %d: separation is %.5g sizes warm and %.5g cold", step, got/c.size, want/c.size)
			}
			if warm.Count > 0 {
				if err := sound(a, b, warm, c.size, margin); err != nil {
					return fmt.Errorf("step %d: %w", step, err)
				}
			}
			if cold.Count > 0 && math.Abs(leastSeparation(cold)) > 0.004*c.size {
				b.pose.Position = b.pose.Position.AddScaled(cold.Normal, -leastSeparation(cold))
			}
		}
		return nil
	})
}

func TestEveryShapeOnAnyPlane(t *testing.T) {
	for _, shape := range finiteShapes {
		for seed := range 500 * *effort {
			r := rand.New(rand.NewPCG(1, uint64(seed)))
			floor := body{
				sdf.Geometry{Shape: sdf.Plane, Normal: randomRotation(r).Rotate(vec{Z: 1})},
				spatial.Pose{Position: randomDirection(r), Rotation: randomRotation(r)},
			}
			b := body{randomGeometry(r, shape, logUniform(r, 1e-3, 1e3)), spatial.Pose{Rotation: randomRotation(r)}}
			size, up := b.shape(t).Thickness(), floor.pose.Rotation.Rotate(floor.Normal)
			gap := size * (0.1 - logUniform(r, 0.01, 10))
			b.pose.Position = up.Scale(gap - floor.outside(b.farthest(up.Neg()))).Add(up.Cross(randomDirection(r)).Scale(1e3))
			m := collideOnce(t, floor, b, size/10)
			if err := sound(floor, b, m, size, size/10); err != nil {
				t.Fatalf("%v on %v: %v", b, floor, err)
			}
			if got := leastSeparation(m); math.Abs(got-gap) > 2*rimTolerance*size || m.Normal.Sub(up).Length() > 1e-12 {
				t.Fatalf("%v on %v: separation %g along %v, want %g along %v", b, floor, got, m.Normal, gap, up)
			}
		}
	}
}
