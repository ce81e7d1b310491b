// Package physics is the contract between the Physics system and an engine.
//
// The caller names every body, shape and joint with an ID of its own choosing,
// and calls from one goroutine. Lengths are in metres and angles in radians.
// Poses, twists and wrenches are in the world frame and refer to the origin of
// the body's frame, unless a comment says otherwise. An engine refuses bad input
// with an error and stays as it was.
package physics

import (
	"time"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// ID names a body, shape, joint or group. The Physics system uses entity ids.
type ID uint64

// World stands for the world where a body is expected.
const World ID = 0

// Options are fixed when an engine is made.
type Options struct {
	// NoSleep keeps resting bodies awake.
	NoSleep bool
	// Workers is how many goroutines may share a step; zero is one per core.
	// It never changes a result.
	Workers int
	// Report, unless it is nil, takes what the engine has to say of a body, shape or joint
	// that it accepts only in part, or of the [World]. The caller adds the name and the place.
	Report func(about ID, p problem.Problem)
}

// Factory makes an empty engine with no gravity.
type Factory func(Options) (Engine, error)

// Engine simulates rigid bodies and the joints between them.
type Engine interface {
	Bodies
	Joints

	SetGravity(spatial.Vec3) error
	// Step advances by h seconds. The result is valid until the next Step.
	Step(h float64) *Result
	// Close ends the engine's goroutines.
	Close()
}

// Profiler may be implemented by an engine, or by a system, that can time its stages.
type Profiler interface {
	// Profile has later steps call record with the time of each stage, on the goroutine
	// that steps. A nil record ends that.
	Profile(record func(stage string, took time.Duration))
}

// Bodies is the part of an engine that concerns bodies and their shapes.
type Bodies interface {
	AddBody(Body) error
	// RemoveBody also removes the body's shapes and joints.
	RemoveBody(ID)
	// UpdateBody takes a new Motion, Inertial, AddedMass, NoGravity, NoSleep,
	// SelfCollide and Shapes for a body, which keeps its pose, velocity and joints.
	UpdateBody(Body) error
	// Move applies a rigid transform, pose = by·pose, once to each of the bodies
	// and to all that is jointed to them. Joints to the world move along.
	Move(bodies []ID, by spatial.Pose) error
	// SetVelocity gives a body a velocity by moving its tree as a whole. It is
	// refused if the tree is fixed to the world. A kinematic body keeps it.
	SetVelocity(body ID, velocity spatial.Twist) error
	// ApplyWrench adds to what acts on a body during the next step.
	ApplyWrench(body ID, wrench spatial.Wrench) error
	// CommandSlip replaces the slip of a shape's surface during the next step.
	CommandSlip(shape ID, slip Slip) error
	// CommandTrack makes a shape a track during the next step.
	CommandTrack(shape ID, track Track) error
	// BodyState returns a body's present state.
	BodyState(body ID) (BodyState, bool)
	// Contacts appends the points at which a shape was pressed in the last step.
	// A sleeping shape keeps its contacts.
	Contacts(shape ID, into []Contact) []Contact
}

// Joints is the part of an engine that concerns joints.
type Joints interface {
	// AddJoint joins two bodies where they stand. It may close a loop.
	AddJoint(Joint) error
	RemoveJoint(ID)
	// UpdateJoint takes new limits, damping, friction and springs from the axes.
	UpdateJoint(joint ID, axes [2]sdf.Axis) error
	// CommandJoint acts on one axis in the next step.
	CommandJoint(joint ID, axis int, command Command, value float64) error
	// JointState returns a joint's present state.
	JointState(joint ID) (JointState, bool)
	// JointWrench returns what the parent exerted on the child through the joint
	// in the last step, at the origin of the joint's frame and in its axes.
	JointWrench(joint ID) (spatial.Wrench, bool)
}

// Result says what a step changed. Sleeping and static bodies are not in it.
type Result struct {
	Bodies []BodyState
	Joints []JointState
	// Diverged lists bodies whose motion blew up in this step. Each was put back
	// at its last good pose and stopped.
	Diverged []ID
}
