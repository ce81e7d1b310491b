package check

import (
	"errors"
	"fmt"
	"math"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// Joint checks the numbers of a joint that moves on so many of its axes.
func Joint(d *physics.Joint, axisCount int) error {
	switch {
	case !IsModerate(spatial.V(d.Position[0], d.Position[1], d.Position[2])):
		return errors.New("the joint's position is too large or is not a number")
	case !IsModerate(spatial.V(d.ThreadPitch, d.GearboxRatio, 0)):
		return errors.New("the thread pitch or the gearbox ratio is too large or is not a number")
	}
	for i, axis := range d.Axes[:axisCount] {
		switch m := axis.Mimic; {
		case !IsModerate(axis.Direction) || axis.Direction.Length() == 0:
			return fmt.Errorf("axis %d has no direction", i+1)
		case d.Leaders[i] == 0:
		case m.Axis < 0 || m.Axis > 1 || !IsModerate(spatial.V(m.Multiplier, m.Offset, m.Reference)):
			return fmt.Errorf("axis %d must mimic a first or second axis, with finite numbers", i+1)
		case d.Leaders[i] == d.ID && m.Axis == i:
			return fmt.Errorf("axis %d cannot mimic itself", i+1)
		}
	}
	return Axes(d.Axes[:axisCount])
}

// Axes checks the settings that may change while a joint exists.
func Axes(axes []sdf.Axis) error {
	for i, a := range axes {
		switch {
		case !(a.Lower <= a.Upper && a.Lower <= Largest && a.Upper >= -Largest):
			return fmt.Errorf("axis %d has no position between its limits of %g and %g", i+1, a.Lower, a.Upper)
		case !(a.Effort >= 0 && a.Velocity >= 0):
			return fmt.Errorf("axis %d has an effort limit of %g and a speed limit of %g, but neither can be negative", i+1, a.Effort, a.Velocity)
		case !AreAmounts(a.Damping, a.Friction, a.SpringStiffness) || !isFinite(a.SpringReference):
			return fmt.Errorf("axis %d needs damping, friction and a spring that are finite and not negative", i+1)
		}
	}
	return nil
}

// Command checks a command to one axis of a joint that has axisCount. It is movable if one of its bodies is dynamic.
func Command(kind sdf.JointType, axisCount int, movable bool, axis int, command physics.Command, value float64) error {
	switch {
	case kind == sdf.Gearbox:
		return errors.New("a gearbox takes no commands: drive the joint of one of its gears")
	case axis < 0 || axis >= axisCount:
		return fmt.Errorf("a %s joint has no axis %d", kind, axis+1)
	case command < physics.Force || command > physics.ResetVelocity:
		return fmt.Errorf("there is no command numbered %d", command)
	case !isFinite(value) || command != physics.Force && math.Abs(value) > Largest:
		return fmt.Errorf("the command of %g is too large or is not a number", value)
	case !movable:
		return errors.New("the joint cannot move, since both its bodies are static or kinematic")
	}
	return nil
}
