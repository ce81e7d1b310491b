// Package jointstatepublisher is the JointStatePublisher system, which publishes the
// positions and speeds of a model's joints at every step.
package jointstatepublisher

import (
	"slices"
	"strings"
	"time"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/actuator"
	"github.com/pergola-sim/pergola/server/systems/internal/vehicle"
	"github.com/pergola-sim/pergola/server/transport"
)

// Register offers the system under Gazebo's names.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{
		Filename: "gz-sim-joint-state-publisher-system",
		Name:     "gz::sim::systems::JointStatePublisher",
		New:      func() system.System { return &publisher{} },
	})
}

// pausedPeriod, in real time, keeps a system that listens from waking a paused world without end.
const pausedPeriod = 50 * time.Millisecond

type publisher struct {
	model ecs.Entity
	// joints are in the order of their ids, as in Gazebo, whatever that of the parameters.
	joints     []ecs.Entity
	outlet     *transport.Publisher[*msgs.Model]
	lastPaused time.Time
}

func (p *publisher) Configure(setup *system.Setup) error {
	model, err := setup.Model()
	if err != nil {
		return err
	}
	p.model, p.joints = model.Entity, chosenJoints(setup, model)
	topic := "/world/" + setup.WorldName + vehicle.ScopedTopic(setup, "joint_state")
	p.outlet, err = actuator.Advertise[*msgs.Model](setup, "topic", setup.Params.String("topic", topic))
	return err
}

func chosenJoints(setup *system.Setup, model system.Model) (joints []ecs.Entity) {
	if !setup.Params.Has("joint_name") {
		for joint := range model.Joints(setup.Entities) {
			joints = append(joints, joint.Entity)
		}
	}
	for _, element := range setup.Params.Children("joint_name") {
		name, place := element.String("", ""), element.Element().Place()
		joint, err := model.Joint(setup.Entities, name)
		switch {
		case err != nil:
			vehicle.Warn(setup, err, place)
		case slices.Contains(joints, joint.Entity):
			setup.Report(place.Warningf("joint %q is listed twice, and is published once", name))
		default:
			joints = append(joints, joint.Entity)
		}
	}
	slices.Sort(joints)
	return joints
}

func (p *publisher) PostUpdate(step system.Step, view ecs.View) {
	if !p.outlet.HasSubscribers() {
		return
	}
	if step.Paused {
		if time.Since(p.lastPaused) < pausedPeriod {
			return
		}
		p.lastPaused = time.Now()
	}
	state := &msgs.Model{
		Header: msgs.NewHeader(step.SimTime, ""), Name: component.Name.Of(view, p.model), Id: uint32(p.model),
		Pose: msgs.NewPose(component.LocalPose(view, p.model)), Joint: make([]*msgs.Joint, 0, len(p.joints)),
	}
	for _, joint := range p.joints {
		if view.Exists(joint) {
			state.Joint = append(state.Joint, describe(view, joint))
		}
	}
	p.outlet.Publish(state)
}

func describe(view ecs.View, joint ecs.Entity) *msgs.Joint {
	spec, state := component.Joint.Of(view, joint), component.JointState.Of(view, joint)
	message := &msgs.Joint{
		Name: component.Name.Of(view, joint), Id: uint32(joint), Pose: msgs.NewPose(component.LocalPose(view, joint)),
		Parent: nameFrom(view, view.Parent(joint), spec.Parent), Child: nameFrom(view, view.Parent(joint), spec.Child),
	}
	axes := actuator.AxisCount(spec.Type)
	if axes > 0 {
		message.Axis1 = &msgs.Axis{Position: state.Position[0], Velocity: state.Velocity[0]}
		if axis := spec.Axes[0]; spec.Type != sdf.Ball {
			message.Axis1.Xyz, message.Axis1.Damping = msgs.NewVector3d(axis.Direction), axis.Damping
			message.Axis1.LimitLower, message.Axis1.LimitUpper = axis.Lower, axis.Upper
		}
	}
	if axes > 1 {
		message.Axis2 = &msgs.Axis{Position: state.Position[1], Velocity: state.Velocity[1]}
	}
	return message
}

// nameFrom returns a link's name as a joint in a model would give it.
func nameFrom(view ecs.View, model, link ecs.Entity) string {
	switch {
	case link == ecs.None:
		return sdf.WorldFrame
	case view.Parent(link) == model:
		return component.Name.Of(view, link)
	}
	return strings.TrimPrefix(component.ScopedName(view, link), component.ScopedName(view, model)+"::")
}

// Reset has nothing to forget. Having it keeps subscribers connected.
func (p *publisher) Reset(system.Step, *ecs.Store) {}
