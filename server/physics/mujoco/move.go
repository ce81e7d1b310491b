package mujoco

import (
	"errors"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/physics/internal/check"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

func moved(pose, by spatial.Pose) spatial.Pose {
	pose = by.Mul(pose)
	pose.Rotation = pose.Rotation.Normalized()
	return pose
}

func (e *engine) Move(ids []physics.ID, by spatial.Pose) error {
	by, err := check.Pose(by)
	if err != nil {
		return err
	}
	e.catchUp()
	var bodies []*body
	for _, id := range ids {
		if e.bodies[id] == nil {
			return errUnknown("body", id)
		}
		bodies = append(bodies, e.bodies[id])
	}
	bodies = e.jointedTo(bodies, func(*body) bool { return true })
	for _, b := range bodies {
		if !check.IsModerate(by.Apply(b.Pose.Position)) {
			return errors.New("the new position is too far away")
		}
	}
	for _, b := range bodies {
		b.Pose = moved(b.Pose, by)
		b.Velocity = spatial.Twist{Linear: by.Rotation.Rotate(b.Velocity.Linear), Angular: by.Rotation.Rotate(b.Velocity.Angular)}
		e.reloadRoot(b.node)
		for _, j := range b.joints {
			if j.parent == &e.world && j.child == b {
				j.inParent = moved(j.inParent, by)
				e.reloadRoot(j.node)
			}
		}
	}
	return nil
}

func (e *engine) reloadRoot(n *node) {
	if e.model != nil && n != nil {
		e.model.loadRoot(n.root)
	}
}

// jointedTo returns some bodies, once each, and those that joints hold to them by way of bodies that pass a test.
func (e *engine) jointedTo(start []*body, passes func(*body) bool) (found []*body) {
	visit := e.nextStamp()
	reach := func(b *body) {
		if b.visited != visit && b != &e.world && passes(b) {
			b.visited, found = visit, append(found, b)
		}
	}
	for _, b := range start {
		reach(b)
	}
	for i := 0; i < len(found); i++ { //nolint:intrange // It grows meanwhile.
		for _, j := range found[i].joints {
			if j.Type != sdf.Gearbox {
				reach(j.other(found[i]))
			}
		}
	}
	return found
}

func (e *engine) SetVelocity(id physics.ID, velocity spatial.Twist) error {
	b := e.bodies[id]
	if b == nil {
		return errUnknown("body", id)
	}
	if err := check.Velocity(velocity); err != nil {
		return err
	}
	e.catchUp()
	m := e.built()
	switch {
	case b.node == nil:
		return errors.New("the body is not in the simulation")
	case b.Motion == physics.Kinematic && !b.carrier.held:
		b.Velocity, b.driven, b.carrier.lead = velocity, e.nextStamp(), b
		b.carrier.spread()
		m.ahead = m.ahead || b.carrier.hasRiders
		return nil
	case !b.node.root.isFree():
		return errors.New("the body is static, or is jointed to the world or to a body that forces do not move")
	}
	b.node.root.addVelocity(difference(velocity, b.Velocity), b.Pose.Position)
	m.loadRoot(b.node.root)
	return nil
}

// addVelocity gives a node's body, and all beyond it, a further rigid motion about a point.
func (n *node) addVelocity(change spatial.Twist, at vec3) {
	if !n.isCopy {
		n.body.Velocity = sum(n.body.Velocity, shifted(change, n.body.Pose.Position.Sub(at)))
	}
	for _, child := range n.children {
		child.addVelocity(change, at)
	}
}

// carrier is kinematic bodies that are jointed together, and so move as one. To MuJoCo they
// are fixed bodies that we place anew in each step, and their contacts are told of their speed.
type carrier struct {
	bodies []*body
	lead   *body // the one that was last given a velocity
	// held says that it is jointed to something static, and hasRiders to something dynamic.
	held, hasRiders bool
}

func (e *engine) newCarrier(first *body) *carrier {
	c := &carrier{lead: first, bodies: e.jointedTo([]*body{first}, func(b *body) bool { return b.Motion == physics.Kinematic })}
	for _, b := range c.bodies {
		if b.carrier = c; b.driven > c.lead.driven {
			c.lead = b
		}
		for _, j := range b.joints {
			if j.Type != sdf.Gearbox {
				c.held, c.hasRiders = c.held || j.other(b).Motion == physics.Static, c.hasRiders || j.other(b).isDynamic()
			}
		}
	}
	if c.held {
		c.lead.Velocity = spatial.Twist{}
	}
	c.spread()
	return c
}

func (c *carrier) spread() {
	for _, b := range c.bodies {
		b.Velocity = c.lead.velocityAt(b.Pose.Position)
	}
}

// advance moves the carrier through a step, and reports whether it went anywhere.
func (c *carrier) advance(h float64) bool {
	from, velocity := c.lead.Pose, c.lead.Velocity
	if velocity == (spatial.Twist{}) {
		return false
	}
	to := spatial.Pose{
		Position: from.Position.AddScaled(velocity.Linear, h),
		Rotation: spatial.FromRotationVector(velocity.Angular.Scale(h)).Mul(from.Rotation).Normalized(),
	}
	for _, b := range c.bodies {
		b.Pose = moved(from.Inverse().Mul(b.Pose), to)
	}
	c.lead.Pose = to
	c.spread()
	return true
}
