package physics

import (
	"errors"
	"fmt"

	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// Unsupported has every method of an [Engine] that a simple one can do without, and
// each refuses or finds nothing. Embed it in yours, which then also goes on
// compiling when Engine gains a method. The user is told of each refusal.
type Unsupported struct{}

func unsupported(what string) error {
	return fmt.Errorf("this engine has no %s: %w", what, errors.ErrUnsupported)
}

// UpdateBody implements [Bodies].
func (Unsupported) UpdateBody(Body) error { return unsupported("way to change a body") }

// SetVelocity implements [Bodies].
func (Unsupported) SetVelocity(ID, spatial.Twist) error { return unsupported("way to set a velocity") }

// ApplyWrench implements [Bodies].
func (Unsupported) ApplyWrench(ID, spatial.Wrench) error { return unsupported("forces") }

// CommandSlip implements [Bodies].
func (Unsupported) CommandSlip(ID, Slip) error { return unsupported("wheel slip") }

// CommandTrack implements [Bodies].
func (Unsupported) CommandTrack(ID, Track) error { return unsupported("tracks") }

// Contacts implements [Bodies].
func (Unsupported) Contacts(_ ID, into []Contact) []Contact { return into }

// AddJoint implements [Joints].
func (Unsupported) AddJoint(Joint) error { return unsupported("joints") }

// RemoveJoint implements [Joints].
func (Unsupported) RemoveJoint(ID) {}

// UpdateJoint implements [Joints].
func (Unsupported) UpdateJoint(ID, [2]sdf.Axis) error { return unsupported("way to change a joint") }

// CommandJoint implements [Joints].
func (Unsupported) CommandJoint(ID, int, Command, float64) error {
	return unsupported("joint commands")
}

// JointState implements [Joints].
func (Unsupported) JointState(ID) (JointState, bool) { return JointState{}, false }

// JointWrench implements [Joints].
func (Unsupported) JointWrench(ID) (spatial.Wrench, bool) { return spatial.Wrench{}, false }

// Close implements [Engine].
func (Unsupported) Close() {}
