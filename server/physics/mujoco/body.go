package mujoco

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/physics/internal/check"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

type body struct {
	physics.Body // with the present Pose and Velocity, and no Shapes
	shapes       []*shape
	joints       []*joint
	wrench       spatial.Wrench
	pushed       bool
	// These are stamps: of its making, its latest velocity command, and the latest search to reach it.
	age, driven, visited uint64

	// These hold while the model does. The node is nil if MuJoCo has refused the body.
	node    *node
	carrier *carrier
	copies  int // how many nodes share its mass
}

func (b *body) isDynamic() bool { return b.Motion == physics.Dynamic }

// velocityAt returns the body's twist at a point of the world.
func (b *body) velocityAt(point vec3) spatial.Twist {
	return shifted(b.Velocity, point.Sub(b.Pose.Position))
}

func (e *engine) AddBody(d physics.Body) (err error) {
	if d.ID == physics.World || e.bodies[d.ID] != nil {
		return errTaken(d.ID)
	}
	if d.Pose, err = check.Pose(d.Pose); err != nil {
		return err
	}
	if err := check.Velocity(d.Velocity); err != nil {
		return err
	}
	b := &body{age: e.nextStamp()}
	if err := e.checkBody(b, &d); err != nil {
		return err
	}
	e.invalidate()
	e.bodies[d.ID] = b
	e.describe(b, &d)
	return nil
}

func (e *engine) UpdateBody(d physics.Body) error {
	b := e.bodies[d.ID]
	if b == nil {
		return errUnknown("body", d.ID)
	}
	if err := e.checkBody(b, &d); err != nil {
		return err
	}
	e.catchUp()
	d.Pose, d.Velocity = b.Pose, b.Velocity
	sameSolid := func(s *shape, d physics.Shape) bool {
		return s.ID == d.ID && s.Pose == d.Pose && s.Geometry == d.Geometry
	}
	if d.Motion != b.Motion || d.Inertial != b.Inertial || d.NoGravity != b.NoGravity || d.Group != b.Group ||
		d.SelfCollide != b.SelfCollide || !slices.EqualFunc(b.shapes, d.Shapes, sameSolid) {
		e.invalidate()
		e.describe(b, &d)
		return nil
	}
	// Only surfaces have changed, as a conveyor's may in every step.
	for i, s := range b.shapes {
		if s.Shape = d.Shapes[i]; e.model != nil && s.index >= 0 {
			e.model.Filters[s.index] = s.filter()
		}
	}
	e.warnOfBody(&d)
	return nil
}

func (e *engine) describe(b *body, d *physics.Body) {
	for _, s := range b.shapes {
		delete(e.shapes, s.ID)
	}
	b.Body, b.shapes = *d, make([]*shape, len(d.Shapes))
	if b.Shapes = nil; d.Motion == physics.Static {
		b.Velocity = spatial.Twist{}
	}
	for i := range d.Shapes {
		b.shapes[i] = e.newShape(b, &d.Shapes[i])
	}
	e.warnOfBody(d)
}

func (e *engine) warnOfBody(d *physics.Body) {
	if d.Motion == physics.Dynamic && d.AddedMass != nil && *d.AddedMass != (sdf.AddedMass{}) {
		e.warn(d.ID, "<fluid_added_mass> is not loaded: MuJoCo has no matrix of added mass")
	}
	for i := range d.Shapes {
		if s := &d.Shapes[i]; s.Surface.Slip1 != 0 || s.Surface.Slip2 != 0 {
			e.warn(s.ID, "<slip1> and <slip2> are not loaded: MuJoCo has no force-dependent slip")
		}
	}
}

func (e *engine) checkBody(b *body, d *physics.Body) error {
	switch d.Motion {
	case physics.Dynamic:
		if err := mendInertial(&d.Inertial); err != nil {
			return err
		}
	case physics.Static, physics.Kinematic:
	default:
		return fmt.Errorf("there is no kind of motion numbered %d", d.Motion)
	}
	seen := make(map[physics.ID]bool, len(d.Shapes))
	for i := range d.Shapes {
		s := &d.Shapes[i]
		if other := e.shapes[s.ID]; seen[s.ID] || other != nil && other.body != b {
			return errTaken(s.ID)
		}
		seen[s.ID] = true
		if err := checkShape(s); err != nil {
			return fmt.Errorf("shape %d of %d: %w", i+1, len(d.Shapes), err)
		}
	}
	return nil
}

// mendInertial gives a mere frame, a point or a thin rod the least mass and inertia that the default engine does.
func mendInertial(inertial *sdf.Inertial) (err error) {
	const leastMass, leastGyration = 1e-6, 1e-6
	if !check.AreAmounts(inertial.Mass) {
		return fmt.Errorf("the mass is %g, but must be finite and not negative", inertial.Mass)
	}
	inertial.Mass = cmp.Or(inertial.Mass, leastMass)
	if !isPositive(inertial.Inertia) {
		inertial.Inertia = inertial.Inertia.Add(spatial.Diagonal(spatial.V(1, 1, 1).Scale(inertial.Mass * leastGyration)))
	}
	if !isPositive(inertial.Inertia) {
		return errors.New("the inertia must be finite and not negative about every axis")
	}
	inertial.Pose, err = check.Pose(inertial.Pose)
	return err
}

func isPositive(inertia spatial.Mat3) bool {
	size := trace(inertia)
	m := inertia.Scale(1 / size)
	return size > 0 && m.X.X > 0 && m.X.X*m.Y.Y > m.X.Y*m.Y.X && m.Determinant() > 0
}

func trace(m spatial.Mat3) float64 { return m.X.X + m.Y.Y + m.Z.Z }

func (e *engine) RemoveBody(id physics.ID) {
	b := e.bodies[id]
	if b == nil {
		return
	}
	e.invalidate()
	for len(b.joints) > 0 {
		e.RemoveJoint(b.joints[0].ID)
	}
	for _, s := range b.shapes {
		delete(e.shapes, s.ID)
	}
	b.node = nil
	delete(e.bodies, id)
}

func (e *engine) ApplyWrench(id physics.ID, wrench spatial.Wrench) error {
	b := e.bodies[id]
	if b == nil {
		return errUnknown("body", id)
	}
	total := b.wrench.Add(wrench)
	if !total.IsFinite() {
		return errors.New("the force or the torque is not finite")
	}
	if b.wrench = total; !b.pushed {
		b.pushed, e.pushed = true, append(e.pushed, b)
	}
	return nil
}

func (e *engine) BodyState(id physics.ID) (physics.BodyState, bool) {
	b := e.bodies[id]
	if b == nil {
		return physics.BodyState{}, false
	}
	e.catchUp()
	return physics.BodyState{ID: id, Pose: b.Pose, Velocity: b.Velocity}, true
}
