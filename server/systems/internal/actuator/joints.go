// Package actuator holds what the systems that drive joints and links share: finding the
// joints that a plugin names, and listening for their commands.
package actuator

import (
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Joints are joints of one model that take the same commands, on the same axis.
type Joints struct {
	// Entities is never empty. Controllers measure the first.
	Entities []ecs.Entity
	Axis     int
	// model and name, the first that the plugin lists, go into default topics.
	model, name string
}

// Find looks up each <joint_name> in the model that a system is attached to. A joint
// that cannot be driven is a warning if another can, and otherwise an error.
func Find(setup *system.Setup, axis int) (Joints, error) {
	return FindListed(setup, "joint_name", axis)
}

// FindListed is [Find] for another parameter, such as "left_joint".
func FindListed(setup *system.Setup, parameter string, axis int) (Joints, error) {
	store, plugin := setup.Entities, setup.Params.Element().Place()
	names := setup.Params.Children(parameter)
	if !component.Model.Has(store, setup.Entity) {
		return Joints{}, plugin.Errorf("this system drives the joints of a model").Advise("move the <plugin> into a <model>")
	}
	if len(names) == 0 {
		return Joints{}, plugin.Errorf("<%s> is missing", parameter).Advise("name the joint to drive")
	}
	joints := Joints{Axis: axis, model: component.Name.Of(store, setup.Entity)}
	var problems problem.List
	for _, element := range names {
		name := element.String("", "")
		if joints.name == "" {
			joints.name = name
		}
		joint, err := find(setup, name, axis, element.Element().Place())
		if problems.Add(problem.From(err, plugin)...); err == nil {
			joints.Entities = append(joints.Entities, joint)
		}
	}
	if len(joints.Entities) == 0 {
		return Joints{}, problems
	}
	for _, p := range problems {
		p.Severity = problem.Warning
		setup.Report(p)
	}
	return joints, nil
}

func find(setup *system.Setup, name string, axis int, place problem.Place) (ecs.Entity, error) {
	store := setup.Entities
	model := component.ScopedName(store, setup.Entity)
	found, err := system.Model{Entity: setup.Entity}.Joint(store, name)
	if err != nil {
		return ecs.None, problem.From(err, place)
	}
	joint := found.Entity
	switch kind := component.Joint.Of(store, joint).Type; {
	case AxisCount(kind) == 0:
		return ecs.None, place.Errorf("joint %q is %s and has no axis to drive", name, kind).About(model).Advise("name a joint that moves")
	case axis >= AxisCount(kind):
		return ecs.None, place.Errorf("joint %q is %s and has no axis %d", name, kind, axis).About(model).
			Advise("use a <joint_index> below %d", AxisCount(kind))
	}
	return joint, nil
}

// AxisCount returns the degrees of freedom of a kind of joint.
func AxisCount(kind sdf.JointType) int {
	switch kind {
	case sdf.Fixed, sdf.Gearbox:
		return 0
	case sdf.Universal, sdf.Revolute2:
		return 2
	case sdf.Ball:
		return 3
	default:
		return 1
	}
}

// State returns the position and speed of the first joint, or false if it was removed.
func (j *Joints) State(r ecs.Reader) (position, velocity float64, ok bool) {
	state, ok := component.JointState.Get(r, j.Entities[0])
	return state.Position[j.Axis], state.Velocity[j.Axis], ok
}

// SetVelocity has servos hold all the joints at a speed in this step.
func (j *Joints) SetVelocity(store *ecs.Store, speed float64) {
	for _, joint := range j.Entities {
		system.Joint{Entity: joint, Axis: j.Axis}.SetVelocity(store, speed)
	}
}

// Topic returns the default topic for one kind of command, such as "cmd_vel".
func (j *Joints) Topic(kind string) string {
	return "/model/" + j.model + "/joint/" + j.name + "/" + kind
}

// Index reads a parameter that counts from zero, which is also its default.
func Index(params *xmlfile.Reader, name string) int {
	index := params.Int(name, 0)
	if index < 0 {
		params.Report(params.Place(name).Errorf("<%s> is %d", name, index).Advise("count from 0"))
	}
	return max(index, 0)
}

// Ignore warns of each of some parameters that is there though the one that it needs is not on.
func Ignore(params *xmlfile.Reader, needs string, names ...string) {
	params.Skip(names...)
	for _, name := range names {
		if params.Has(name) {
			params.Report(params.Place(name).Warningf("<%s> has no effect", name).Advise("remove it, or set %s to true", needs))
		}
	}
}
