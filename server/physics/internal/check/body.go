package check

import (
	"errors"
	"fmt"
	"math"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/spatial"
)

// Pose returns the pose with its rotation made a unit quaternion.
func Pose(pose spatial.Pose) (spatial.Pose, error) {
	q := pose.Rotation
	if !IsModerate(pose.Position) || !IsModerate(spatial.V(q.X, q.Y, q.Z)) || !(math.Abs(q.W) <= Largest) {
		return pose, errors.New("the pose is too large or is not a number")
	}
	pose.Rotation = q.Normalized()
	return pose, nil
}

// Velocity checks a body's velocity.
func Velocity(t spatial.Twist) error {
	if !IsModerate(t.Linear) || !IsModerate(t.Angular) {
		return errors.New("the velocity is too large or is not a number")
	}
	return nil
}

// Shape checks all but a shape's geometry, of which each engine takes other kinds.
func Shape(d *physics.Shape) error {
	if _, err := Pose(d.Pose); err != nil {
		return err
	}
	switch s := &d.Surface; {
	case !(s.Mu >= 0 && s.Mu2 >= 0):
		return fmt.Errorf("mu is %g and mu2 is %g, but neither can be negative", s.Mu, s.Mu2)
	case !AreAmounts(s.Slip1, s.Slip2, s.Restitution):
		return errors.New("slip and restitution must be finite and not negative")
	case !IsModerate(s.FrictionDirection) || !IsModerate(d.SurfaceVelocity):
		return errors.New("the friction direction or the surface velocity is too large or is not a number")
	}
	return nil
}

// Track checks a command to a track.
func Track(track physics.Track) error {
	if !IsModerate(track.Axle) || track.Axle.Length() == 0 || !IsModerate(track.Pivot) || !IsModerate(spatial.Vec3{X: track.Speed}) {
		return errors.New("a track needs an axle with a direction, and a speed and a pivot that are numbers and not too large")
	}
	return nil
}
