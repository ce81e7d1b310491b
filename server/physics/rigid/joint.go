package rigid

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/physics/internal/check"
	"github.com/pergola-sim/pergola/server/physics/rigid/internal/tree"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

type joint struct {
	id physics.ID
	tree.Joint
	// members are the parent, the child and, for a gearbox, the reference body.
	members []*body
	axes    [2]sdf.Axis
	leaders [2]physics.ID

	age, visited uint64
}

func olderJoint(a, b *joint) int { return cmp.Compare(a.age, b.age) }

func (j *joint) parent() *body { return j.members[0] }

func (j *joint) child() *body { return j.members[1] }

// unit returns the tree that the joint is in, or nil.
func (j *joint) unit() *unit {
	if b := j.dynamicMember(); b != nil {
		return b.unit
	}
	return nil
}

func (j *joint) dynamicMember() *body {
	for _, b := range j.members {
		if b.Motion == physics.Dynamic {
			return b
		}
	}
	return nil
}

func (j *joint) writeState(s *physics.JointState) {
	*s = physics.JointState{ID: j.id}
	for i := range j.Axes {
		s.Position[i], s.Velocity[i] = j.Axes[i].Position, j.Axes[i].Velocity
	}
}

func (e *engine) AddJoint(d physics.Joint) error {
	if d.ID == 0 || e.joints[d.ID] != nil {
		return fmt.Errorf("the id %d is taken", d.ID)
	}
	members, err := e.membersOf(&d)
	if err != nil {
		return err
	}
	if d.Pose, err = check.Pose(d.Pose); err != nil {
		return err
	}
	if err := checkJoint(&d); err != nil {
		return err
	}
	j := &joint{id: d.ID, members: members, axes: d.Axes, age: e.nextStamp()}
	j.Join(&d, &members[0].Body, &members[1].Body, &members[len(members)-1].Body)
	e.joints[d.ID] = j
	for _, b := range members {
		if b != &e.world && !slices.Contains(b.joints, j) {
			b.joints = append(b.joints, j)
		}
	}
	count, _ := tree.AxisCount(d.Type)
	for i, leader := range d.Leaders[:count] {
		if leader != 0 {
			j.leaders[i], e.followers[leader] = leader, append(e.followers[leader], j)
		}
	}
	e.loosenJoint(j)
	return nil
}

func (e *engine) membersOf(d *physics.Joint) ([]*body, error) {
	if d.Child == physics.World {
		return nil, errors.New("the world cannot be a joint's child")
	}
	ids := []physics.ID{d.Parent, d.Child}
	if d.Type == sdf.Gearbox {
		ids = append(ids, d.GearboxReference)
	}
	members := make([]*body, len(ids))
	for i, id := range ids {
		if members[i] = e.bodyOrWorld(id); members[i] == nil {
			return nil, errNoBody(id)
		}
	}
	return members, nil
}

func (e *engine) bodyOrWorld(id physics.ID) *body {
	if id == physics.World {
		return &e.world
	}
	return e.bodies[id]
}

func (e *engine) RemoveJoint(id physics.ID) {
	j := e.joints[id]
	if j == nil {
		return
	}
	e.loosenJoint(j)
	isThis := func(other *joint) bool { return other == j }
	for _, b := range j.members {
		b.joints = slices.DeleteFunc(b.joints, isThis)
	}
	for _, leader := range j.leaders {
		if e.followers[leader] = slices.DeleteFunc(e.followers[leader], isThis); len(e.followers[leader]) == 0 {
			delete(e.followers, leader)
		}
	}
	delete(e.joints, id)
}

func (e *engine) UpdateJoint(id physics.ID, axes [2]sdf.Axis) error {
	j := e.joints[id]
	if j == nil {
		return errNoJoint(id)
	}
	count, _ := tree.AxisCount(j.Type)
	if err := check.Axes(axes[:count]); err != nil {
		return err
	}
	for i := range axes {
		axes[i].Direction, axes[i].Mimic = j.axes[i].Direction, j.axes[i].Mimic
	}
	if axes != j.axes {
		j.axes = axes
		j.Configure(axes)
		e.wake(j.unit())
	}
	return nil
}

func (e *engine) CommandJoint(id physics.ID, axis int, command physics.Command, value float64) error {
	j := e.joints[id]
	if j == nil {
		return errNoJoint(id)
	}
	if err := check.Command(j.Type, len(j.Axes), j.dynamicMember() != nil, axis, command, value); err != nil {
		return err
	}
	if command == physics.Force || command == physics.Velocity {
		if j.Command(axis, command, value) {
			e.wake(j.unit())
		}
		return nil
	}
	e.regroup()
	j.Command(axis, command, value)
	j.unit().reload()
	for _, b := range j.unit().bodies {
		e.disturb(b)
	}
	return nil
}

func (e *engine) JointState(id physics.ID) (state physics.JointState, found bool) {
	j := e.joints[id]
	if j != nil {
		e.regroup()
		j.writeState(&state)
	}
	return state, j != nil
}

func (e *engine) JointWrench(id physics.ID) (spatial.Wrench, bool) {
	j := e.joints[id]
	if j == nil {
		return spatial.Wrench{}, false
	}
	e.regroup()
	u := j.unit()
	if u == nil || u.h == 0 {
		return spatial.Wrench{}, true
	}
	for _, b := range u.bodies {
		b.Pressed = e.contactWrench(b)
	}
	return u.tree.JointWrench(&j.Joint, u.h, e.gravity), true
}
