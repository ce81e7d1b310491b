// Package jointpositioncontroller is the JointPositionController system, which takes
// joints to a position.
package jointpositioncontroller

import (
	"math"
	"strconv"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/actuator"
	"github.com/pergola-sim/pergola/server/systems/internal/pid"
	"github.com/pergola-sim/pergola/server/systems/internal/port"
)

// Register offers the system under Gazebo's names.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{
		Filename: "gz-sim-joint-position-controller-system",
		Name:     "gz::sim::systems::JointPositionController",
		New:      func() system.System { return &controller{} },
	})
}

type controller struct {
	joints   actuator.Joints
	position actuator.Target
	// useVelocity goes straight to the target, at up to speedLimit, without the PID.
	useVelocity bool
	speedLimit  pid.Range
	pid         pid.Controller
}

func (c *controller) Configure(setup *system.Setup) (err error) {
	params := setup.Params
	axis := actuator.Index(params, "joint_index")
	if c.joints, err = actuator.Find(setup, axis); err != nil {
		return err
	}
	c.pid.Gains = pid.Read(params, 1, 0.1, 0.01)
	if c.useVelocity = params.Bool("use_velocity_commands", false); c.useVelocity {
		port.Inert(params, "beside <use_velocity_commands>", "p_gain", "i_gain", "d_gain", "i_min", "i_max", "cmd_offset")
	}
	limit := math.Inf(1)
	if params.Has("cmd_max") {
		limit = c.pid.Output.Max
	}
	c.speedLimit = pid.Range{Min: -limit, Max: limit}
	return c.position.Configure(setup, &c.joints, actuator.Source{
		Kind: strconv.Itoa(axis) + "/cmd_pos", Initial: params.Float("initial_position", 0), Field: (*msgs.Actuators).GetPosition,
	})
}

func (c *controller) PreUpdate(step system.Step, store *ecs.Store) {
	position, _, exists := c.joints.State(store)
	if step.Paused || !exists {
		return
	}
	excess, dt := position-c.position.Value, step.Dt.Seconds()
	for _, joint := range c.joints.Entities {
		if c.useVelocity {
			component.CommandJoint(store, joint, c.joints.Axis, physics.Velocity, c.speedLimit.Clamp(-excess/dt))
		} else {
			// As in Gazebo the PID advances once for each joint, which tuned gains rely on.
			component.CommandJoint(store, joint, c.joints.Axis, physics.Force, c.pid.Update(excess, dt))
		}
	}
}

func (c *controller) Reset(system.Step, *ecs.Store) {
	c.position.Reset()
	c.pid.Reset()
}
