package tree

import "github.com/pergola-sim/pergola/server/spatial"

// Carrier moves kinematic bodies that are jointed to each other as one rigid whole.
// The origin of its pivot keeps its velocity.
type Carrier struct {
	pivot   *Body
	bodies  []*Body
	offsets []spatial.Pose // of each body, in the pivot
}

// NewCarrier takes over kinematic bodies, which from now on move as the first does.
func NewCarrier(bodies []*Body) *Carrier {
	c := &Carrier{bodies: bodies, offsets: make([]spatial.Pose, len(bodies))}
	for _, b := range bodies {
		b.release()
		b.carrier = c
	}
	c.Drive(bodies[0], bodies[0].Velocity)
	return c
}

// Drive gives one of the bodies a velocity, and makes it the pivot.
func (c *Carrier) Drive(pivot *Body, velocity spatial.Twist) {
	c.pivot, pivot.Velocity = pivot, velocity
	for i, b := range c.bodies {
		c.offsets[i] = pivot.Pose.Inverse().Mul(b.Pose)
		c.follow(b)
		b.Refresh()
	}
}

// IsMoving reports whether the bodies have any velocity.
func (c *Carrier) IsMoving() bool { return c.pivot.Velocity != spatial.Twist{} }

// Advance moves the bodies by a step. If they go too far it stops them instead and reports false.
func (c *Carrier) Advance(h float64) bool {
	next := c.pivot.State
	next.Pose.Position = next.Pose.Position.AddScaled(next.Velocity.Linear, h)
	next.Pose.Rotation = renormalized(turn(next.Velocity.Angular.Scale(h)).Mul(next.Pose.Rotation))
	if !next.isSane() {
		c.Drive(c.pivot, spatial.Twist{})
		return false
	}
	for _, b := range c.bodies {
		b.Start = b.State
	}
	c.pivot.State = next
	for i, b := range c.bodies {
		if b != c.pivot {
			b.Pose = next.Pose.Mul(c.offsets[i])
			c.follow(b)
		}
		b.orient()
	}
	return true
}

func (c *Carrier) follow(b *Body) {
	b.Velocity = spatial.Twist{Linear: c.pivot.VelocityAt(b.Pose.Position), Angular: c.pivot.Velocity.Angular}
}

// Reload follows a change that was made to the bodies' State between steps.
func (c *Carrier) Reload() { c.Drive(c.pivot, c.pivot.Velocity) }
