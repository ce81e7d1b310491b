package rigid

import (
	"errors"
	"fmt"
	"math"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/physics/rigid/internal/tree"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// largest bounds positions and speeds at the interface, with room below a blow-up.
const largest = tree.Limit / 10

func isModerate(v vec3) bool { return v.Dot(v) <= largest*largest }

func isModerateTwist(t spatial.Twist) bool { return isModerate(t.Linear) && isModerate(t.Angular) }

func isNonNegative(values ...float64) bool {
	for _, value := range values {
		if !(value >= 0 && value <= math.MaxFloat64) {
			return false
		}
	}
	return true
}

func isFinite(values ...float64) bool {
	for _, value := range values {
		if !isNonNegative(math.Abs(value)) {
			return false
		}
	}
	return true
}

// checkedPose returns the pose with its rotation made a unit quaternion.
func checkedPose(pose spatial.Pose) (spatial.Pose, error) {
	q := pose.Rotation
	if !isModerate(pose.Position) || !isModerate(spatial.V(q.X, q.Y, q.Z)) || !(math.Abs(q.W) <= largest) {
		return pose, errors.New("the pose is too large or is not a number")
	}
	pose.Rotation = q.Normalized()
	return pose, nil
}

// checkedMass returns the mass of a dynamic body, and no mass for any other.
func checkedMass(d *physics.Body) (tree.Mass, error) {
	switch d.Motion {
	case physics.Dynamic:
		mass, err := tree.NewMass(d.Inertial)
		if err != nil || d.AddedMass == nil {
			return mass, err
		}
		return mass.WithFluid(d.AddedMass)
	case physics.Static, physics.Kinematic:
		return tree.Mass{}, nil
	}
	return tree.Mass{}, fmt.Errorf("there is no kind of motion numbered %d", d.Motion)
}

func checkSurface(d *physics.Shape) error {
	s := &d.Surface
	switch {
	case !(s.Mu >= 0 && s.Mu2 >= 0):
		return fmt.Errorf("mu is %g and mu2 is %g, but neither can be negative", s.Mu, s.Mu2)
	case !isNonNegative(s.Slip1, s.Slip2, s.Restitution):
		return errors.New("slip and restitution must be finite and not negative")
	case !isModerate(s.FrictionDirection) || !isModerate(d.SurfaceVelocity):
		return errors.New("the friction direction or the surface velocity is too large or is not a number")
	}
	return nil
}

func checkJoint(d *physics.Joint) error {
	count, known := tree.AxisCount(d.Type)
	switch {
	case !known:
		return fmt.Errorf("there is no type of joint named %q", d.Type)
	case d.Parent == d.Child:
		return errors.New("a joint's parent and child must be different bodies")
	case !isModerate(spatial.V(d.Position[0], d.Position[1], d.Position[2])):
		return errors.New("the joint's position is too large or is not a number")
	case !isModerate(spatial.V(d.ThreadPitch, d.GearboxRatio, 0)):
		return errors.New("the thread pitch or the gearbox ratio is too large or is not a number")
	}
	for i, axis := range d.Axes[:count] {
		m := axis.Mimic
		switch {
		case !isModerate(axis.Direction) || axis.Direction.Length() == 0:
			return fmt.Errorf("axis %d has no direction", i+1)
		case d.Leaders[i] == 0:
		case m.Axis < 0 || m.Axis > 1 || !isModerate(spatial.V(m.Multiplier, m.Offset, m.Reference)):
			return fmt.Errorf("axis %d must mimic a first or second axis, with finite numbers", i+1)
		case d.Leaders[i] == d.ID && m.Axis == i:
			return fmt.Errorf("axis %d cannot mimic itself", i+1)
		}
	}
	return checkAxes(d.Axes[:count])
}

func checkAxes(axes []sdf.Axis) error {
	for i, a := range axes {
		switch {
		case !(a.Lower <= a.Upper && a.Lower <= largest && a.Upper >= -largest):
			return fmt.Errorf("axis %d has no position between its limits of %g and %g", i+1, a.Lower, a.Upper)
		case !(a.Effort >= 0 && a.Velocity >= 0):
			return fmt.Errorf("axis %d has an effort limit of %g and a speed limit of %g, but neither can be negative", i+1, a.Effort, a.Velocity)
		case !isNonNegative(a.Damping, a.Friction, a.SpringStiffness) || !isFinite(a.SpringReference):
			return fmt.Errorf("axis %d needs damping, friction and a spring that are finite and not negative", i+1)
		}
	}
	return nil
}

func errNoBody(id physics.ID) error { return fmt.Errorf("there is no body %d", id) }

func errNoJoint(id physics.ID) error { return fmt.Errorf("there is no joint %d", id) }
