package instruments

import (
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/sensing"
)

// forceTorque measures the wrench that passes through a joint, about the sensor's origin.
type forceTorque struct {
	sensor, joint ecs.Entity
	// axes is the entity in whose axes the wrench is given, or None for the world's.
	axes          ecs.Entity
	sign          float64
	force, torque axesNoise
}

func (s *forceTorque) Configure(setup *system.SensorSetup) error {
	s.sensor, s.joint = setup.Entity, setup.Entities.Parent(setup.Entity)
	joint, onJoint := component.Joint.Get(setup.Entities, s.joint)
	if !onJoint {
		return problem.Place{}.Warningf("force_torque sensor not loaded: it is in a <link>").Advise("move it into a <joint>")
	}
	params := setup.Params
	s.axes = map[string]ecs.Entity{"child": joint.Child, "parent": joint.Parent, "sensor": s.sensor}[sensing.Choose(params, "frame", "child", "parent", "sensor")]
	s.sign = 1
	if sensing.Choose(params, "measure_direction", "child_to_parent", "parent_to_child") == "child_to_parent" {
		s.sign = -1
	}
	s.force, s.torque = readAxesNoise(setup, params.Child("force")), readAxesNoise(setup, params.Child("torque"))
	if !component.JointWrench.Has(setup.Entities, s.joint) {
		component.JointWrench.Set(setup.Entities, s.joint, spatial.Wrench{})
	}
	system.AddOutput(setup, "", s.measure)
	return nil
}

func (s *forceTorque) measure(_ system.Step, view ecs.View) *msgs.Wrench {
	wrench := component.JointWrench.Of(view, s.joint)
	torque := wrench.Torque.Sub(component.LocalPose(view, s.sensor).Position.Cross(wrench.Force))
	turn := component.WorldPose(view, s.joint).Rotation
	if s.axes != ecs.None {
		turn = component.WorldPose(view, s.axes).Rotation.Inverse().Mul(turn)
	}
	return &msgs.Wrench{
		Force:  msgs.NewVector3d(s.force.apply(turn.Rotate(wrench.Force).Scale(s.sign))),
		Torque: msgs.NewVector3d(s.torque.apply(turn.Rotate(torque).Scale(s.sign))),
	}
}
