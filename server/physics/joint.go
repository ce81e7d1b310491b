package physics

import (
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// Joint describes a joint between two bodies.
type Joint struct {
	ID   ID
	Type sdf.JointType
	// Parent may be [World].
	Parent, Child ID
	// Pose places the joint's frame in the child body.
	Pose spatial.Pose
	// Position is what the joint reads with the bodies where they now stand. It is
	// not zero when an engine takes over a world that has already run.
	Position [3]float64
	Axes     [2]sdf.Axis
	// Leaders are the joints that the axes' Mimic name, or zero. They may be added later.
	Leaders [2]ID
	// ThreadPitch is a screw's travel in metres per turn, positive if right-handed.
	ThreadPitch float64
	// A gearbox ties the turn of Child about Axes[1] to that of Parent about
	// Axes[0], both seen from GearboxReference, and holds nothing else.
	GearboxRatio     float64
	GearboxReference ID
}

// JointState holds a value for each of a joint's degrees of freedom. A ball
// joint's position is a rotation vector.
type JointState struct {
	ID                 ID
	Position, Velocity [3]float64
}

// Command is a way of driving a joint's axis.
type Command int

// The joint commands.
const (
	// Force pushes for one step, clipped to the effort limit. It ends servo mode.
	Force Command = iota
	// Velocity makes the axis a servo, bounded by the effort limit, until a Force
	// command arrives. In a step without a command a servo holds still.
	Velocity
	// ResetPosition puts the axis at a position at once.
	ResetPosition
	// ResetVelocity gives the axis a speed at once.
	ResetVelocity
)
