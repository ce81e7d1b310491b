package rigid

import (
	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/physics/rigid/internal/collide"
	"github.com/pergola-sim/pergola/server/physics/rigid/internal/solver"
	"github.com/pergola-sim/pergola/server/spatial"
)

// contact is what the engine keeps for a pair of shapes that are close. Its
// impulses are those on b.
type contact struct {
	pair    *collide.Pair
	a, b    *shape
	count   int
	hasRows bool

	normal vec3 // from a to b
	axes   [2]frictionAxis
	// A track that is turning has other axes at each point.
	turning bool
	pivot   vec3
	// excused is what is left of the overlap with which the shapes were first found.
	// No load made it, so a soft contact removes it as gently as a rigid one.
	excused float64
	// h is the step that gave the impulses.
	h float64
	// A wheel's two points share their friction, and twist resists its turning on the spot.
	wheel    bool
	twist    solver.Warm
	twistRow int

	points [collide.MaxPoints]point
}

type point struct {
	collide.Point
	push solver.Warm
	rub  [2]solver.Warm
	// The indices of its rows, or noRow.
	pushRow int
	rubRows [2]int
}

const noRow = -1

func (c *contact) other(b *body) *body {
	if c.a.body == b {
		return c.b.body
	}
	return c.a.body
}

// contactsOf yields the contacts of a body's shapes, touching or not.
func (e *engine) contactsOf(b *body) func(yield func(*contact) bool) {
	return func(yield func(*contact) bool) {
		for _, s := range b.shapes {
			if s.collider == unplaced {
				continue
			}
			for pair := e.space.FirstPair(s.collider); pair != nil; pair = pair.Next(s.collider) {
				if !yield(&e.contacts[pair.Index]) {
					return
				}
			}
		}
	}
}

// touchesOf yields the contacts that act on a unit, and so belong to its island.
func (e *engine) touchesOf(u *unit) func(yield func(*contact) bool) {
	return func(yield func(*contact) bool) {
		for _, id := range u.colliders {
			for pair := e.space.FirstPair(id); pair != nil; pair = pair.Next(id) {
				if pair.Touching && !yield(&e.contacts[pair.Index]) {
					return
				}
			}
		}
	}
}

// refresh takes the pair's new manifold, and carries the impulses over to it.
func (e *engine) refresh(c *contact) {
	m := &c.pair.Manifold
	c.excuse(m, e.h)
	c.matchPoints(m)
	oldFirst, oldSecond := c.axes[0].direction, c.axes[1].direction
	c.normal = m.Normal
	e.setFrictionAxes(c)
	c.wheel = m.SharedFriction && !c.turning && c.isWheel()
	if first, second := c.axes[0].direction, c.axes[1].direction; first != oldFirst || second != oldSecond {
		for i := range c.points[:c.count] {
			rub := &c.points[i].rub
			impulse := oldFirst.Scale(rub[0].Impulse).AddScaled(oldSecond, rub[1].Impulse)
			rub[0].Impulse, rub[1].Impulse = impulse.Dot(first), impulse.Dot(second)
		}
	}
}

func (c *contact) excuse(m *collide.Manifold, h float64) {
	if c.count > 0 && c.excused == 0 {
		return
	}
	depth := 0.0
	for i := range m.Count {
		depth = max(depth, -m.Points[i].Separation)
	}
	if c.count > 0 {
		depth = min(depth, max(0, c.excused-float64(overlapSpeed*h)))
	}
	c.excused = depth
}

// matchPoints gives each new point the impulses of the old one with the same
// feature, or else of one that was near.
func (c *contact) matchPoints(m *collide.Manifold) {
	same := m.Count == c.count
	for i := 0; same && i < m.Count; i++ {
		same = m.Points[i].Feature == c.points[i].Feature
	}
	if !same {
		c.twist = solver.Warm{}
		old := c.points
		unmatched := old[:c.count]
		for i := range m.Count {
			c.points[i] = point{}
			if k := c.closest(unmatched, &m.Points[i]); k >= 0 {
				last := len(unmatched) - 1
				c.points[i], unmatched[k] = unmatched[k], unmatched[last]
				unmatched = unmatched[:last]
			}
		}
	}
	c.count = m.Count
	for i := range m.Count {
		// Field by field, since the narrow phase has only just stored them so.
		to, from := &c.points[i].Point, &m.Points[i]
		to.Position, to.Separation, to.Feature = from.Position, from.Separation, from.Feature
	}
}

func (c *contact) closest(old []point, to *collide.Point) int {
	within := matchDistance * min(c.a.thickness, c.b.thickness)
	best, least := -1, within*within
	for k := range old {
		if old[k].Feature == to.Feature {
			return k
		}
		if d := old[k].Position.Sub(to.Position); d.Dot(d) < least {
			best, least = k, d.Dot(d)
		}
	}
	return best
}

func (c *contact) forgetImpulses() {
	c.twist = solver.Warm{}
	for i := range c.points {
		c.points[i].push, c.points[i].rub = solver.Warm{}, [2]solver.Warm{}
	}
}

// force returns the force on b at a point. A wheel's twist shows as a couple on its rims.
func (c *contact) force(i int) vec3 {
	p, axes := &c.points[i], c.axes
	if c.turning {
		axes = c.turnedAxes(p.Position)
	}
	impulse := c.normal.Scale(p.push.Impulse).AddScaled(axes[0].direction, p.rub[0].Impulse).AddScaled(axes[1].direction, p.rub[1].Impulse)
	if c.wheel && c.twist.Impulse != 0 {
		across := p.Position.Sub(c.points[1-i].Position)
		impulse = impulse.AddScaled(c.normal.Cross(across), c.twist.Impulse/across.Dot(across))
	}
	return impulse.Scale(1 / c.h)
}

// presses yields the points at which other shapes pressed on one in the last step.
func (e *engine) presses(s *shape, yield func(physics.Contact)) {
	if s.collider == unplaced {
		return
	}
	for pair := e.space.FirstPair(s.collider); pair != nil; pair = pair.Next(s.collider) {
		c := &e.contacts[pair.Index]
		other, sign := c.a, 1.0
		if other == s {
			other, sign = c.b, -1
		}
		for i := range c.count {
			p := &c.points[i]
			if force := c.force(i); p.Separation < 0 || force != (vec3{}) {
				yield(physics.Contact{
					Other: other.ID, Position: p.Position, Depth: max(0, -p.Separation),
					Normal: c.normal.Scale(sign), Force: force.Scale(sign),
				})
			}
		}
	}
}

func (e *engine) Contacts(id physics.ID, into []physics.Contact) []physics.Contact {
	if s := e.shapes[id]; s != nil {
		e.presses(s, func(c physics.Contact) { into = append(into, c) })
	}
	return into
}

// contactWrench returns the sum of last step's contacts on a body, about where its origin then was.
func (e *engine) contactWrench(b *body) (sum spatial.Wrench) {
	for _, s := range b.shapes {
		e.presses(s, func(c physics.Contact) {
			sum = sum.Add(spatial.Wrench{Force: c.Force, Torque: c.Position.Sub(b.Start.Pose.Position).Cross(c.Force)})
		})
	}
	return sum
}
