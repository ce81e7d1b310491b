package collide

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

type nothing struct{}

func (nothing) Collides(_, _ ID) bool { return false }

func (c *course) sweep(to spatial.Pose) float64 {
	return c.space.Sweep(c.rider, to, everything{}, &testScratch)
}

func TestBulletStopsAtTheFirstThinWall(t *testing.T) {
	wall := boxOf(0.001, 1, 1)
	c := newCourse(t, at(roundOf(sdf.Sphere, 0.005, 0), 0, 0, 0), at(wall, 0.08, 0, 0), at(wall, 0.05, 0, 0))
	const touching = 0.05 - 0.0005 - 0.005
	if x := 0.1 * c.sweep(spatial.At(0.1, 0, 0)); x < touching || x > touching+sweepFloor {
		t.Errorf("stopped at x = %g, want just past %g", x, touching)
	}
	if got := c.space.Sweep(c.rider, spatial.At(0.1, 0, 0), nothing{}, &testScratch); got != 1 {
		t.Errorf("a wall that is filtered out stopped it at %g", got)
	}
}

func TestSweepLetsAShapeRunAlongTheFloor(t *testing.T) {
	for _, floor := range []body{ground, table} {
		for _, rider := range riders {
			rider.pose.Position.Z -= 2e-4
			to := rider.pose
			to.Position.X = 1.5
			if got := newCourse(t, rider, floor).sweep(to); got != 1 {
				t.Errorf("%v on a %s stopped at %g", rider, floor.Shape, got)
			}
		}
		coin := at(roundOf(sdf.Cylinder, 0.1, 0.001), 0, 0, 0.1).turned(quarter, 0, 0)
		if got := newCourse(t, coin, floor).sweep(at(coin.Geometry, 0.2, 0, 0.1).turned(quarter, 2, 0).pose); got != 1 {
			t.Errorf("a rolling coin on a %s stopped at %g", floor.Shape, got)
		}
	}
}

func TestSweepCatchesASpinningRod(t *testing.T) {
	rod := at(roundOf(sdf.Capsule, 0.01, 2), 0, 0, 0.51).turned(quarter, 0, 0)
	angle := 3 * newCourse(t, rod, ground).sweep(rod.turned(3, 0, 0).pose)
	if want := math.Asin(0.5); angle < want || angle > want+1e-3 {
		t.Errorf("stopped after %g rad, want just past %g", angle, want)
	}
}

func TestNothingTunnelsThroughAnything(t *testing.T) {
	forEveryPair(t, 60, func(r *rand.Rand, a, b body) error {
		if r.IntN(2) == 0 {
			a, b = b, a
		}
		thickness := b.shape(t).Thickness()
		if a.shape(t).Reach() < thickness/10 {
			return nil // A speck may vanish in the depth that a sweep allows.
		}
		far := randomDirection(r).Scale((a.shape(t).Reach() + b.shape(t).Reach()) * logUniform(r, 1.1, 50))
		to := spatial.Pose{Position: far.Neg(), Rotation: spatial.AxisAngle(randomDirection(r), r.Float64()).Mul(b.pose.Rotation)}
		b.pose.Position = far
		fraction := newCourse(t, b, a).sweep(to)
		b.pose = interpolate(b.pose, to, fraction)
		if gap := leastSeparation(collideOnce(t, a, b, thickness)); fraction > 0.5 || gap > 1e-3*thickness || gap < -0.11*thickness {
			return fmt.Errorf("stopped at %g with a gap of %g thicknesses", fraction, gap/thickness)
		}
		return nil
	})
}

func TestMeetsTellsAGrazeFromANearMiss(t *testing.T) {
	for _, rider := range riders {
		for _, clearance := range []float64{-1e-3, 1e-3} {
			from := rider
			from.pose.Position = rider.pose.Position.Add(spatial.V(-3, 0, clearance))
			to := from.pose
			to.Position.X = 3
			c := newCouple(t, table, from)
			if got := c.space.Meets(&c.pair, to, &testScratch); got != (clearance < 0) {
				t.Errorf("%v passing %g over a table: got %t", rider, clearance, got)
			}
		}
	}
}
