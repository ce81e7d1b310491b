package rigid

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/physics/internal/check"
	"github.com/pergola-sim/pergola/server/physics/rigid/internal/tree"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

type body struct {
	id     physics.ID
	shapes []*shape
	tree.Body
	// unit is nil for a static body, and for one that is loose.
	unit *unit
	// movable is true of a dynamic body that is not welded to a static one.
	movable bool
	// reach is how far its farthest point is from its origin.
	reach float64

	joints               []*joint
	inertial             sdf.Inertial
	addedMass            *sdf.AddedMass
	group                physics.ID
	selfCollide, noSleep bool

	age, visited       uint64
	disturbed, removed bool
}

func olderBody(a, b *body) int { return cmp.Compare(a.age, b.age) }

// writeState copies vectors and not whole poses, which would stall on the stores that made them.
func (b *body) writeState(s *physics.BodyState) {
	s.ID = b.id
	s.Pose.Position, s.Pose.Rotation = b.Pose.Position, b.Pose.Rotation
	s.Velocity.Linear, s.Velocity.Angular = b.Velocity.Linear, b.Velocity.Angular
}

func (e *engine) AddBody(d physics.Body) error {
	if d.ID == physics.World || e.bodies[d.ID] != nil {
		return fmt.Errorf("the id %d is taken", d.ID)
	}
	pose, err := check.Pose(d.Pose)
	if err != nil {
		return err
	}
	if err := check.Velocity(d.Velocity); err != nil {
		return err
	}
	b := &body{id: d.ID, group: d.Group, age: e.nextStamp()}
	mass, err := e.check(b, &d)
	if err != nil {
		return err
	}
	b.Pose, b.Velocity = pose, d.Velocity
	e.bodies[d.ID] = b
	e.setMass(b, &d, mass)
	e.setFlags(b, &d)
	e.setShapes(b, d.Shapes)
	return nil
}

func (e *engine) UpdateBody(d physics.Body) error {
	b := e.bodies[d.ID]
	if b == nil {
		return errNoBody(d.ID)
	}
	mass, err := e.check(b, &d)
	if err != nil {
		return err
	}
	if d.Motion != b.Motion || d.Motion == physics.Dynamic && (d.Inertial != b.inertial || d.AddedMass != b.addedMass) {
		e.setMass(b, &d, mass)
	}
	e.setFlags(b, &d)
	e.setShapes(b, d.Shapes)
	return nil
}

// check returns the mass of a description if all of it may be given to the body.
func (e *engine) check(b *body, d *physics.Body) (tree.Mass, error) {
	if err := e.checkShapes(b, d.Shapes); err != nil {
		return tree.Mass{}, err
	}
	return checkedMass(d)
}

func (e *engine) setMass(b *body, d *physics.Body, mass tree.Mass) {
	for _, j := range b.joints {
		e.loosenJoint(j)
	}
	e.loosen(b)
	b.Motion, b.inertial, b.addedMass = d.Motion, d.Inertial, d.AddedMass
	if d.Motion == physics.Static {
		b.Velocity = spatial.Twist{}
	}
	b.SetMass(mass)
}

func (e *engine) setFlags(b *body, d *physics.Body) {
	if d.NoGravity == b.NoGravity && d.NoSleep == b.noSleep && d.SelfCollide == b.selfCollide {
		return
	}
	// Its phantoms, if it closes loops, are made anew with its unit.
	e.loosen(b)
	b.NoGravity, b.noSleep, b.selfCollide = d.NoGravity, d.NoSleep, d.SelfCollide
}

func (e *engine) RemoveBody(id physics.ID) {
	b := e.bodies[id]
	if b == nil {
		return
	}
	for len(b.joints) > 0 {
		e.RemoveJoint(b.joints[len(b.joints)-1].id)
	}
	e.loosen(b)
	e.setShapes(b, nil)
	b.removed = true
	delete(e.bodies, id)
}

func (e *engine) BodyState(id physics.ID) (state physics.BodyState, found bool) {
	b := e.bodies[id]
	if b != nil {
		b.writeState(&state)
	}
	return state, b != nil
}

func (e *engine) ApplyWrench(id physics.ID, wrench spatial.Wrench) error {
	b := e.bodies[id]
	switch {
	case b == nil:
		return errNoBody(id)
	case !wrench.IsFinite():
		return errors.New("the wrench is not finite")
	case b.Motion == physics.Dynamic && wrench != spatial.Wrench{}:
		b.Push(wrench)
		e.wake(b.unit)
	}
	return nil
}
