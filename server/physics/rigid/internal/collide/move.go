package collide

import (
	"math"

	"github.com/pergola-sim/pergola/server/spatial"
)

// A moving shape's bounds are padded, so that it looks for new pairs only now and then.
const (
	// padReach is the part of a shape's reach that it is padded by.
	padReach = 0.1
	// padSteps is for how many steps at its present speed it is padded as well.
	padSteps = 16
	// padExcess is how many times too large a padding may get when a shape slows down.
	padExcess = 3
	// longestTrail, in metres, is the most that an odometer reads, which keeps it precise.
	longestTrail = 1e6
)

// trail is the little that is asked of every collider in every step.
type trail struct {
	// first starts the list of the collider's pairs.
	first *Pair
	// No point of the shape has travelled further than odometer since its last refit. horizon
	// adds its margin.
	odometer, horizon float64
}

// Move gives a shape a new pose. It will be paired with every shape that is nearer
// than the sum of their two margins. A pose or margin that is not finite would spoil
// the tree for every other shape, so the shape then stays where it was.
func (s *Space) Move(id ID, pose spatial.Pose, margin float64) {
	if s.Shift(id, pose.Position, pose.Rotation, margin) {
		s.Refit(id)
	}
}

// Shift is the part of Move that goroutines may do at once for different shapes. If it
// reports that the shape has strayed, Refit must do the rest.
func (s *Space) Shift(id ID, position vec, rotation spatial.Quat, margin float64) (strayed bool) {
	c, t := &s.colliders[id], &s.trails[id]
	from := c.rotation
	// A turn moves a point by at most twice its radius times the change in the quaternion.
	turn := squared(vec{X: rotation.X - from.X, Y: rotation.Y - from.Y, Z: rotation.Z - from.Z}) + float64((rotation.W-from.W)*(rotation.W-from.W))
	travel := position.Sub(c.centre).Length()
	if !(travel+turn+margin <= math.MaxFloat64) {
		return false
	}
	if c.kind > sphere {
		travel += float64(2 * c.reach * math.Sqrt(turn))
	}
	t.odometer += travel
	t.horizon = t.odometer + margin
	c.centre, c.rotation, c.margin, c.oriented = position, rotation, margin, false
	if t.first != nil || c.static {
		c.orient()
	}
	if c.leaf == 0 || t.odometer > longestTrail || c.padding > padExcess*c.wantedPadding() {
		return true
	}
	if t.horizon <= c.inside {
		return false
	}
	c.orient()
	room := c.padded.roomAround(&c.solid)
	c.inside = t.odometer + room
	return room < margin
}

// Refit gives a shape that has strayed new bounds. A plane has none, and strays at every move.
func (s *Space) Refit(id ID) {
	c := &s.colliders[id]
	c.orient()
	s.Refilter(id)
	s.trails[id].odometer, s.trails[id].horizon = 0, c.margin
	for p := s.FirstPair(id); p != nil; p = p.Next(id) {
		p.clear = 0
	}
	if c.kind == plane {
		c.padding = c.margin
		return
	}
	c.padding = c.wantedPadding()
	c.padded, c.inside = c.bounds().padded(c.margin+c.padding), c.margin+c.padding
	if c.leaf == 0 {
		c.leaf = s.treeOf(c).insert(id, c.padded)
	} else {
		c.leaf = s.treeOf(c).move(c.leaf, c.padded)
	}
}

// IsApart reports whether a pair's shapes, when they last missed each other, were too
// far apart to be within their margins now.
func (s *Space) IsApart(p *Pair) bool { return s.trails[p.A].horizon+s.trails[p.B].horizon < p.clear }

func (c *collider) orient() {
	if !c.oriented {
		c.oriented = true
		c.turn(c.rotation)
	}
}

func (c *collider) wantedPadding() float64 {
	if c.static {
		return 0
	}
	return float64(padReach*c.radius()) + float64(padSteps*c.margin)
}
