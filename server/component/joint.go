package component

import (
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// Components of a joint. Creating a joint entity attaches two links where they
// stand, and removing it detaches them.
var (
	// JointState is written by physics. To change it, use [CommandJoint].
	JointState = ecs.NewComponent[JointMotion]("JointState")
	// JointCommands holds this step's commands. See [CommandJoint].
	JointCommands = ecs.NewComponent[Commands]("JointCommands")
	// JointWrench is what the parent exerts on the child, in the joint's frame. It
	// is kept up to date on each joint that has it: set it to zero to ask for it.
	JointWrench = ecs.NewComponent[spatial.Wrench]("JointWrench")
)

// JointSpec says what a joint joins, and how.
type JointSpec struct {
	Type sdf.JointType
	// Parent is [ecs.None] for a joint to the world.
	Parent, Child ecs.Entity
	Axes          [2]sdf.Axis
	// Leaders are the joints that the axes mimic, or [ecs.None].
	Leaders [2]ecs.Entity
	// ThreadPitch is a screw's travel in metres per turn.
	ThreadPitch      float64
	GearboxRatio     float64
	GearboxReference ecs.Entity
}

// MaxAxes is the most degrees of freedom that a joint has.
const MaxAxes = 3

// JointMotion holds a value for each degree of freedom, in radians or metres.
type JointMotion struct{ Position, Velocity [MaxAxes]float64 }

const commandKinds = int(physics.ResetVelocity) + 1

// Commands holds at most one value for each kind of command on each axis.
type Commands struct {
	given  [MaxAxes][commandKinds]bool
	values [MaxAxes][commandKinds]float64
}

// Get returns the value of a command, and whether it was given.
func (c *Commands) Get(axis int, command physics.Command) (float64, bool) {
	return c.values[axis][command], c.given[axis][command]
}

// CommandJoint drives one axis of a joint in this step. Forces from several
// systems add up; of any other command the last counts.
func CommandJoint(s *ecs.Store, joint ecs.Entity, axis int, command physics.Command, value float64) {
	commands := JointCommands.Edit(s, joint)
	if commands == nil {
		return
	}
	if command == physics.Force {
		value += commands.values[axis][command]
	}
	commands.given[axis][command], commands.values[axis][command] = true, value
}
