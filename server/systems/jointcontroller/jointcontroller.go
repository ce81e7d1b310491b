// Package jointcontroller is the JointController system, which holds joints at a speed.
package jointcontroller

import (
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/actuator"
	"github.com/pergola-sim/pergola/server/systems/internal/pid"
)

// Register offers the system under Gazebo's names.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{
		Filename: "gz-sim-joint-controller-system",
		Name:     "gz::sim::systems::JointController",
		New:      func() system.System { return &controller{} },
	})
}

type controller struct {
	joints actuator.Joints
	speed  actuator.Target
	// useForce drives through the PID. Otherwise the engine's servo holds the speed.
	useForce bool
	// freewheel lets a joint run faster than its target, and coast when that is zero.
	freewheel bool
	pid       pid.Controller
}

func (c *controller) Configure(setup *system.Setup) (err error) {
	if c.joints, err = actuator.Find(setup, 0); err != nil {
		return err
	}
	params := setup.Params
	if c.useForce = params.Bool("use_force_commands", false); c.useForce {
		c.pid.Gains = pid.Read(params, 1, 0, 0)
		c.freewheel = params.Bool("disable_braking", false)
	} else {
		actuator.Ignore(params, "<use_force_commands>", append(pid.Parameters(), "disable_braking")...)
	}
	return c.speed.Configure(setup, &c.joints, actuator.Source{
		Kind: "cmd_vel", Initial: params.Float("initial_velocity", 0), Field: (*msgs.Actuators).GetVelocity,
	})
}

func (c *controller) PreUpdate(step system.Step, store *ecs.Store) {
	_, speed, exists := c.joints.State(store)
	if step.Paused || !exists {
		return
	}
	target := c.speed.Value
	excess := speed - target
	if c.freewheel && (target == 0 || excess*target > 0) {
		return
	}
	for _, joint := range c.joints.Entities {
		if c.useForce {
			// As in Gazebo the PID advances once for each joint, which tuned gains rely on.
			component.CommandJoint(store, joint, 0, physics.Force, c.pid.Update(excess, step.Dt.Seconds()))
		} else {
			component.CommandJoint(store, joint, 0, physics.Velocity, target)
		}
	}
}

func (c *controller) Reset(system.Step, *ecs.Store) {
	c.speed.Reset()
	c.pid.Reset()
}
