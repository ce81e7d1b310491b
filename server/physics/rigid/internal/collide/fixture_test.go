package collide

import (
	"math"
	"testing"

	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

type everything struct{}

func (everything) Collides(_, _ ID) bool { return true }

func boxOf(x, y, z float64) sdf.Geometry {
	return sdf.Geometry{Shape: sdf.Box, Size: spatial.V(x, y, z)}
}

func roundOf(shape sdf.Shape, radius, length float64) sdf.Geometry {
	return sdf.Geometry{Shape: shape, Radius: radius, Length: length}
}

func ellipsoidOf(x, y, z float64) sdf.Geometry {
	return sdf.Geometry{Shape: sdf.Ellipsoid, Radii: spatial.V(x, y, z)}
}

var ground = body{sdf.Geometry{Shape: sdf.Plane, Normal: vec{Z: 1}}, spatial.Identity()}

func at(g sdf.Geometry, x, y, z float64) body { return body{g, spatial.At(x, y, z)} }

func (b body) turned(roll, pitch, yaw float64) body {
	b.pose.Rotation = spatial.RPY(roll, pitch, yaw).Mul(b.pose.Rotation)
	return b
}

func (b body) shape(t testing.TB) Shape {
	t.Helper()
	s, err := NewShape(b.Geometry)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// couple is two bodies that keep their pair, and so its cache, however they are moved.
type couple struct {
	space Space
	pair  Pair
	// size is the smaller thickness.
	size float64
}

var testScratch Scratch

func newCouple(t testing.TB, a, b body) *couple {
	t.Helper()
	c := &couple{}
	first, second := a.shape(t), b.shape(t)
	c.size = min(first.Thickness(), second.Thickness())
	c.pair.A, c.pair.B = c.space.Add(first, a.pose, false), c.space.Add(second, b.pose, false)
	c.pair.first, c.pair.findings = &c.pair, &findings{}
	if !first.leads(&second) {
		c.pair.A, c.pair.B = c.pair.B, c.pair.A
	}
	c.space.link(&c.pair)
	return c
}

// collide returns the manifold with its normal from a to b.
func (c *couple) collide(a, b body, margin float64) Manifold {
	c.space.Move(0, a.pose, margin)
	c.space.Move(1, b.pose, margin)
	c.space.Collide(&c.pair, margin, &testScratch)
	m := c.pair.Manifold
	if c.pair.A == 1 {
		m.Normal = m.Normal.Neg()
	}
	return m
}

func collideOnce(t testing.TB, a, b body, margin float64) Manifold {
	t.Helper()
	return newCouple(t, a, b).collide(a, b, margin)
}

func leastSeparation(m Manifold) float64 {
	least := math.Inf(1)
	for _, p := range m.Points[:m.Count] {
		least = min(least, p.Separation)
	}
	return least
}
