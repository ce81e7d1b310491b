package rigid

import (
	"errors"
	"fmt"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/physics/internal/check"
	"github.com/pergola-sim/pergola/server/physics/rigid/internal/tree"
)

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

func checkJoint(d *physics.Joint) error {
	count, known := tree.AxisCount(d.Type)
	switch {
	case !known:
		return fmt.Errorf("there is no type of joint named %q", d.Type)
	case d.Parent == d.Child:
		return errors.New("a joint's parent and child must be different bodies")
	}
	return check.Joint(d, count)
}

func errNoBody(id physics.ID) error { return fmt.Errorf("there is no body %d", id) }

func errNoJoint(id physics.ID) error { return fmt.Errorf("there is no joint %d", id) }
