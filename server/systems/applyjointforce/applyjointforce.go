// Package applyjointforce is the ApplyJointForce system, which keeps pushing a joint
// with the last force that it was sent.
package applyjointforce

import (
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/actuator"
)

// Register offers the system under Gazebo's names.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{
		Filename: "gz-sim-apply-joint-force-system",
		Name:     "gz::sim::systems::ApplyJointForce",
		New:      func() system.System { return &pusher{} },
	})
}

type pusher struct {
	joint ecs.Entity
	force actuator.Target
}

func (p *pusher) Configure(setup *system.Setup) error {
	joints, err := actuator.Find(setup, 0)
	if err != nil {
		return err
	}
	if names := setup.Params.Children("joint_name"); len(names) > 1 {
		setup.Params.Report(names[1].Element().Place().Warningf("only the first <joint_name> is pushed").Advise("add a <plugin> for each joint"))
	}
	p.joint = joints.Entities[0]
	return p.force.Listen(setup, joints.Topic("cmd_force"), 0)
}

func (p *pusher) PreUpdate(step system.Step, store *ecs.Store) {
	if !step.Paused {
		component.CommandJoint(store, p.joint, 0, physics.Force, p.force.Value)
	}
}

func (p *pusher) Reset(system.Step, *ecs.Store) { p.force.Reset() }
