package sdf

import (
	"math"

	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// JointType is the type attribute of a <joint>.
type JointType string

// The types of joint.
const (
	Fixed      JointType = "fixed"
	Revolute   JointType = "revolute"
	Continuous JointType = "continuous"
	Prismatic  JointType = "prismatic"
	Screw      JointType = "screw"
	Universal  JointType = "universal"
	Revolute2  JointType = "revolute2"
	Ball       JointType = "ball"
	Gearbox    JointType = "gearbox"
)

// WorldFrame is the Parent of a joint to the world.
const WorldFrame = "world"

// Joint describes a <joint>.
type Joint struct {
	Name string
	Type JointType
	// Parent and Child are links, scoped from the model or world that holds the
	// joint, such as "base" or "arm::base". Parent may be [WorldFrame].
	Parent, Child string
	// Pose is relative to the child link.
	Pose spatial.Pose
	// Axes holds <axis> and <axis2>, with defaults for one that is not written.
	Axes [2]Axis
	// Position is that of each axis where the file places its links. It is zero unless
	// the axis has a <pergola:position>, as in a world that was saved with the joint moved.
	Position [2]float64
	// ThreadPitch is a screw's travel in metres per turn, positive if right-handed.
	ThreadPitch float64
	// GearboxRatio and GearboxReference, a link named like Child, belong to a gearbox.
	GearboxRatio     float64
	GearboxReference string
	Sensors          []*Sensor
	Element          *xmlfile.Element
}

// Axis describes an <axis> or <axis2>. A limit that does not apply is infinite.
type Axis struct {
	// Direction is a unit vector in the joint's frame.
	Direction        spatial.Vec3
	Lower, Upper     float64
	Effort, Velocity float64

	Damping, Friction                float64
	SpringStiffness, SpringReference float64

	Mimic Mimic
}

// FreeAxis returns an axis with no limit, damping, friction or spring.
func FreeAxis(direction spatial.Vec3) Axis {
	inf := math.Inf(1)
	return Axis{Direction: direction, Lower: -inf, Upper: inf, Effort: inf, Velocity: inf}
}

// Mimic ties an axis to a leader: position = Multiplier·(leader - Reference) + Offset.
type Mimic struct {
	// Joint is the leader, scoped like a joint's Child. It is empty if there is none.
	Joint string
	// Axis is 0 for the leader's <axis> and 1 for its <axis2>.
	Axis                          int
	Multiplier, Offset, Reference float64
}
