package collide

import (
	"math"
	"testing"

	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// course is a moving body among static ones.
type course struct {
	space Space
	rider ID
}

func newCourse(t testing.TB, rider body, statics ...body) *course {
	t.Helper()
	c := &course{}
	for _, s := range statics {
		c.space.Add(s.shape(t), s.pose, true)
	}
	c.rider = c.space.Add(rider.shape(t), rider.pose, false)
	return c
}

// contacts returns the rider's manifolds at a pose, with their normals toward it.
func (c *course) contacts(pose spatial.Pose, margin float64) []Manifold {
	c.space.Move(c.rider, pose, margin)
	c.space.UpdatePairs(everything{})
	c.collide(margin)
	var found []Manifold
	for _, p := range c.space.Pairs() {
		if m := p.Manifold; m.Count > 0 {
			if p.A == c.rider {
				m.Normal = m.Normal.Neg()
			}
			found = append(found, m)
		}
	}
	return found
}

func (c *course) collide(margin float64) {
	for _, p := range c.space.Pairs() {
		if !p.Extra {
			c.space.Collide(p, margin, &testScratch)
		}
	}
}

// riders stand on z = 0 at the origin.
var riders = []body{
	at(roundOf(sdf.Sphere, 0.1, 0), 0, 0, 0.1),
	at(roundOf(sdf.Cylinder, 0.1, 0.05), 0, 0, 0.1).turned(quarter, 0, 0),
	at(roundOf(sdf.Cylinder, 0.1, 0.05), 0, 0, 0.1).turned(quarter, 0, 0.4),
	at(roundOf(sdf.Cylinder, 0.1, 0.2), 0, 0, 0.1),
	at(roundOf(sdf.Capsule, 0.1, 0.1), 0, 0, 0.1).turned(quarter, 0, 0),
	at(roundOf(sdf.Cone, 0.1, 0.2), 0, 0, 0.1),
	at(ellipsoidOf(0.15, 0.1, 0.05), 0, 0, 0.05),
	at(boxOf(0.2, 0.2, 0.2), 0, 0, 0.1),
	at(boxOf(0.2, 0.2, 0.2), 0, 0, 0.1).turned(0, 0, 0.5),
	at(boxOf(0.2, 3, 0.2), 0, 0, 0.1),
}

func TestNoGhostEdgesOnFloorsOfBoxes(t *testing.T) {
	tile := func(x, y float64) body { return at(boxOf(1, 1, 0.1), x, y, -0.05) }
	floors := map[string][]body{
		"two tiles":           {tile(-0.5, 0), tile(0.5, 0)},
		"four tiles":          {tile(-0.5, -0.5), tile(-0.5, 0.5), tile(0.5, -0.5), tile(0.5, 0.5)},
		"a hairline gap":      {tile(-0.5002, 0), tile(0.5002, 0)},
		"overlapping tiles":   {tile(-0.4, 0), tile(0.4, 0).turned(0, 0, 0.3)},
		"a tile in a plane":   {ground, tile(0.5, 0)},
		"a disc in the floor": {tile(0, 0), at(roundOf(sdf.Cylinder, 0.3, 0.1), 0.3, 0, -0.05)},
	}
	for name, floor := range floors {
		for _, rider := range riders {
			for _, sunk := range []float64{0, 1e-6, 5e-4} {
				c, pose := newCourse(t, rider, floor...), rider.pose
				pose.Position.Z -= sunk
				for step := -400; step <= 400; step++ {
					pose.Position.X = float64(step) * 5e-4
					if found := c.contacts(pose, 3e-3); !level(found, -sunk) {
						t.Errorf("%s: %s sunk %g at x = %g: %+v", name, rider.Shape, sunk, pose.Position.X, found)
						break
					}
				}
			}
		}
	}
}

// level reports whether there are contacts, all as on a plane at a separation.
func level(found []Manifold, separation float64) bool {
	for _, m := range found {
		if m.Normal.Sub(vec{Z: 1}).Length() > 1e-6 {
			return false
		}
	}
	return math.Abs(deepestOf(found)-separation) < 1e-7
}

func TestRealEdgesStillStopARider(t *testing.T) {
	floor := at(boxOf(1, 4, 0.1), -0.5, 0, -0.05)
	obstacles := map[string][]body{
		"a kerb of 2 mm":         {floor, at(boxOf(1, 4, 0.1), 0.5, 0, -0.048)},
		"a wall":                 {ground, at(boxOf(1, 4, 1), 0.5, 0, 0.5)},
		"a wall in two parts":    {ground, at(boxOf(1, 2, 1), 0.5, -1, 0.5), at(boxOf(1, 2, 1), 0.5, 1, 0.5)},
		"a sheet on the floor":   {ground, at(boxOf(1, 4, 0.002), 0.5, 0, 0.001)},
		"the far side of a slot": {at(boxOf(1, 4, 0.1), -0.51, 0, -0.05), at(boxOf(1, 4, 0.1), 0.5, 0, -0.05)},
	}
	for name, statics := range obstacles {
		for _, rider := range riders {
			c, pose, opposed := newCourse(t, rider, statics...), rider.pose, false
			for step := -400; step <= 0 && !opposed; step++ {
				pose.Position.X = float64(step) * 5e-4
				for _, m := range c.contacts(pose, 1e-3) {
					opposed = opposed || m.Normal.X < -0.01
				}
			}
			if !opposed {
				t.Errorf("%s never pushed back at %v", name, rider)
			}
		}
	}
}
