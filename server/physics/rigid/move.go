package rigid

import (
	"errors"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/physics/internal/check"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

func (e *engine) Move(ids []physics.ID, by spatial.Pose) error {
	by, err := check.Pose(by)
	if err != nil {
		return err
	}
	e.regroup()
	bodies, err := e.jointedTo(ids)
	if err != nil {
		return err
	}
	for _, b := range bodies {
		if !check.IsModerate(by.Apply(b.Pose.Position)) {
			return errors.New("the new position is too far away")
		}
	}
	for _, b := range bodies {
		e.moveBody(b, by)
	}
	// A unit's bodies mostly come in a row, and a second reload does no harm.
	var last *unit
	for _, b := range bodies {
		if b.unit != nil && b.unit != last {
			b.unit.reload()
			last = b.unit
		}
	}
	return nil
}

// jointedTo returns some bodies and all that joints hold to them, but not the world.
func (e *engine) jointedTo(ids []physics.ID) ([]*body, error) {
	visit := e.nextStamp()
	e.world.visited, e.reached = visit, e.reached[:0]
	for _, id := range ids {
		b := e.bodies[id]
		if b == nil {
			return nil, errNoBody(id)
		}
		e.reached = b.enqueue(e.reached, visit)
	}
	for i := 0; i < len(e.reached); i++ {
		for _, j := range e.reached[i].joints {
			if j.Type != sdf.Gearbox {
				e.reached = j.child().enqueue(j.parent().enqueue(e.reached, visit), visit)
			}
		}
	}
	return e.reached, nil
}

// enqueue appends the body to a search's queue unless the search has visited it.
func (b *body) enqueue(queue []*body, visit uint64) []*body {
	if b.visited == visit {
		return queue
	}
	b.visited = visit
	return append(queue, b)
}

func (e *engine) moveBody(b *body, by spatial.Pose) {
	e.disturb(b)
	b.Pose = moved(b.Pose, by)
	b.Velocity = spatial.Twist{Linear: by.Rotation.Rotate(b.Velocity.Linear), Angular: by.Rotation.Rotate(b.Velocity.Angular)}
	b.Refresh()
	for _, j := range b.joints {
		if j.parent() == &e.world && j.child() == b {
			j.InParent = moved(j.InParent, by)
		}
	}
}

func moved(pose, by spatial.Pose) spatial.Pose {
	pose = by.Mul(pose)
	pose.Rotation = pose.Rotation.Normalized()
	return pose
}

func (e *engine) SetVelocity(id physics.ID, velocity spatial.Twist) error {
	b := e.bodies[id]
	if b == nil {
		return errNoBody(id)
	}
	if err := check.Velocity(velocity); err != nil {
		return err
	}
	e.regroup()
	if b.Motion == physics.Kinematic {
		return e.drive(b, velocity)
	}
	base := b.Base()
	if base.Motion != physics.Dynamic {
		return errors.New("the body is static, or is jointed to the world or to a body that forces do not move")
	}
	if velocity == b.Velocity {
		return nil
	}
	// The base keeps its motion against the body.
	spin := velocity.Angular.Sub(b.Velocity.Angular)
	base.Velocity = spatial.Twist{
		Linear:  base.Velocity.Linear.Sub(b.Velocity.Linear).Add(velocity.Linear).Add(spin.Cross(base.Pose.Position.Sub(b.Pose.Position))),
		Angular: base.Velocity.Angular.Sub(b.Velocity.Angular).Add(velocity.Angular),
	}
	b.unit.reload()
	e.wake(b.unit)
	return nil
}

// drive gives a kinematic body a velocity. The trees that hang from it take it on.
func (e *engine) drive(b *body, velocity spatial.Twist) error {
	if velocity == b.Velocity {
		return nil
	}
	for _, member := range b.unit.bodies {
		for _, j := range member.joints {
			if j.Type != sdf.Gearbox && (j.parent().Motion == physics.Static || j.child().Motion == physics.Static) {
				return errors.New("the body is jointed to the world or to a static body")
			}
		}
	}
	b.unit.carrier.Drive(&b.Body, velocity)
	e.wake(b.unit)
	e.reloadRiders(b.unit)
	return nil
}

// reloadRiders has the trees that hang from a carrier follow a change to it.
func (e *engine) reloadRiders(carrier *unit) {
	for _, b := range carrier.bodies {
		for _, j := range b.joints {
			if rider := j.unit(); rider != nil {
				rider.reload()
				e.wake(rider)
			}
		}
	}
}
