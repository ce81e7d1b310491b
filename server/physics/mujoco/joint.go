package mujoco

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/physics/internal/check"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

type joint struct {
	physics.Joint // with the present Position
	velocity      [3]float64
	parent, child *body
	members       []*body // those two, and a gearbox's reference
	// inParent places the joint's frame in the parent, where it meets Pose at position zero.
	inParent spatial.Pose
	motors   []motor // one for each degree of freedom
	age      uint64

	// These hold while the model does. The node is nil if nothing moves on the joint.
	node   *node
	wrench spatial.Wrench
}

var freedoms = map[sdf.JointType]int{
	sdf.Fixed: 0, sdf.Gearbox: 0, sdf.Revolute: 1, sdf.Continuous: 1, sdf.Prismatic: 1, sdf.Screw: 1,
	sdf.Universal: 2, sdf.Revolute2: 2, sdf.Ball: 3,
}

func (j *joint) isBall() bool { return len(j.motors) == 3 }

// axisCount is how many of Axes the joint moves on.
func (j *joint) axisCount() int { return len(j.motors) % 3 }

func (j *joint) other(b *body) *body {
	if b == j.parent {
		return j.child
	}
	return j.parent
}

// lead is how far a screw travels in a radian.
func (j *joint) lead() float64 { return j.ThreadPitch / (2 * math.Pi) }

func (e *engine) AddJoint(d physics.Joint) (err error) {
	if d.ID == 0 || e.joints[d.ID] != nil {
		return errTaken(d.ID)
	}
	if d.Pose, err = check.Pose(d.Pose); err != nil {
		return err
	}
	j := &joint{Joint: d, motors: make([]motor, freedoms[d.Type]), age: e.nextStamp()}
	if err := errors.Join(j.check(), e.findMembers(j)); err != nil {
		return err
	}
	e.invalidate()
	for i := range j.Axes {
		j.Axes[i].Direction = j.Axes[i].Direction.Normalized()
	}
	j.configure(j.Axes)
	j.inParent = moved(j.child.Pose.Mul(j.Pose).Mul(j.displacement().Inverse()), j.parent.Pose.Inverse())
	j.measureVelocity()
	e.joints[d.ID] = j
	for _, b := range j.members {
		if b != &e.world && !slices.Contains(b.joints, j) {
			b.joints = append(b.joints, j)
		}
	}
	return nil
}

func (e *engine) findMembers(j *joint) error {
	ids := []physics.ID{j.Parent, j.Child}
	if j.Type == sdf.Gearbox {
		ids = append(ids, j.GearboxReference)
	}
	for _, id := range ids {
		b := e.bodies[id]
		if id == physics.World {
			b = &e.world
		} else if b == nil {
			return errUnknown("body", id)
		}
		j.members = append(j.members, b)
	}
	j.parent, j.child = j.members[0], j.members[1]
	return nil
}

func (j *joint) check() error {
	switch _, known := freedoms[j.Type]; {
	case !known:
		return fmt.Errorf("there is no type of joint named %q", j.Type)
	case j.Parent == j.Child || j.Child == physics.World:
		return errors.New("a joint's child must be a body other than its parent")
	}
	return check.Joint(&j.Joint, j.axisCount())
}

// configure gives the motors their settings. A ball joint has none, as in Gazebo.
func (j *joint) configure(axes [2]sdf.Axis) {
	for i := range j.motors {
		m := &j.motors[i]
		if m.Axis = sdf.FreeAxis(vec3{}); !j.isBall() {
			m.Axis = axes[i]
		}
		if j.Type == sdf.Continuous {
			m.Lower, m.Upper = math.Inf(-1), math.Inf(1)
		}
	}
}

// displacement returns the pose of the child's joint frame in the parent's.
func (j *joint) displacement() spatial.Pose {
	pose, direction := spatial.Identity(), j.Axes[0].Direction
	switch j.Type {
	case sdf.Ball:
		pose.Rotation = spatial.FromRotationVector(vectorAt(j.Position[:]))
		return pose
	case sdf.Prismatic:
		pose.Position = direction.Scale(j.Position[0])
		return pose
	case sdf.Screw:
		pose.Position = direction.Scale(j.lead() * j.Position[0])
	}
	for i := range j.motors {
		pose.Rotation = pose.Rotation.Mul(spatial.AxisAngle(j.Axes[i].Direction, j.Position[i]))
	}
	return pose
}

// measureVelocity keeps as much of the bodies' relative motion as the joint allows.
func (j *joint) measureVelocity() {
	frame := j.child.Pose.Mul(j.Pose)
	relative := difference(j.child.velocityAt(frame.Position), j.parent.velocityAt(frame.Position))
	first := j.parent.Pose.Rotation.Mul(j.inParent.Rotation).Rotate(j.Axes[0].Direction)
	switch {
	case j.isBall():
		putVector(j.velocity[:], frame.Rotation.Inverse().Rotate(relative.Angular))
	case j.Type == sdf.Prismatic:
		j.velocity[0] = relative.Linear.Dot(first)
	case len(j.motors) == 1:
		j.velocity[0] = relative.Angular.Dot(first)
	case len(j.motors) == 2:
		second := frame.Rotation.Rotate(j.Axes[1].Direction)
		a, b, cosine := relative.Angular.Dot(first), relative.Angular.Dot(second), first.Dot(second)
		if square := 1 - cosine*cosine; square > 1e-12 {
			j.velocity[0], j.velocity[1] = (a-cosine*b)/square, (b-cosine*a)/square
		}
	}
}

func (e *engine) RemoveJoint(id physics.ID) {
	j := e.joints[id]
	if j == nil {
		return
	}
	e.invalidate()
	for _, b := range j.members {
		b.joints = slices.DeleteFunc(b.joints, func(other *joint) bool { return other == j })
	}
	delete(e.joints, id)
}

func (e *engine) UpdateJoint(id physics.ID, axes [2]sdf.Axis) error {
	j := e.joints[id]
	if j == nil {
		return errUnknown("joint", id)
	}
	if err := check.Axes(axes[:j.axisCount()]); err != nil {
		return err
	}
	before := slices.Clone(j.motors)
	j.configure(axes)
	// Effort, speed limit and friction are read in each step. The rest is compiled.
	if !slices.EqualFunc(before, j.motors, func(a, b motor) bool {
		return a.Lower == b.Lower && a.Upper == b.Upper && a.Damping == b.Damping &&
			a.SpringStiffness == b.SpringStiffness && a.SpringReference == b.SpringReference
	}) {
		e.invalidate()
	}
	return nil
}

func (e *engine) JointState(id physics.ID) (physics.JointState, bool) {
	j := e.joints[id]
	if j == nil {
		return physics.JointState{}, false
	}
	return physics.JointState{ID: id, Position: j.Position, Velocity: j.velocity}, true
}
