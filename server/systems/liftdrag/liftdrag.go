// Package liftdrag holds the systems that give a link the forces of a wing: LiftDrag
// for one aerofoil, and AdvancedLiftDrag for a whole aircraft.
package liftdrag

import (
	"math"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/port"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Register offers the systems under Gazebo's names.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{
		Filename: "gz-sim-lift-drag-system",
		Name:     "gz::sim::systems::LiftDrag",
		New:      func() system.System { return &aerofoil{} },
	})
	registry.AddSystem(system.Definition{
		Filename: "gz-sim-advanced-lift-drag-system",
		Name:     "gz::sim::systems::AdvancedLiftDrag",
		New:      func() system.System { return &aircraft{} },
	})
}

// wing is what both systems know of the surface that meets the air. Vectors are in the link's frame.
type wing struct {
	AirDensity       float64      `sdf:",nonnegative"`
	Area             float64      `sdf:",nonnegative"`
	CentreOfPressure spatial.Vec3 `sdf:"cp"`
	Forward, Upward  spatial.Vec3
	AlphaStall       float64

	world ecs.Entity
	link  system.Link
}

// configure reads the parameters of the system that embeds w.
func (w *wing) configure(setup *system.Setup, whole system.System) error {
	if _, err := setup.Model(); err != nil {
		return err
	}
	params := setup.Params
	*w = wing{
		AirDensity: 1.2041, Area: 1, Forward: spatial.V(1, 0, 0), Upward: spatial.V(0, 0, 1), AlphaStall: math.Pi / 2,
		world: setup.World().Entity, link: port.Link(setup, params, "link_name"),
	}
	err := params.Decode(whole)
	w.Forward, w.Upward = w.Forward.Normalized(), w.Upward.Normalized()
	return err
}

func (w *wing) checkAxes(params *xmlfile.Reader) error {
	if w.Forward.Cross(w.Upward) == (spatial.Vec3{}) {
		return params.Place("forward").Errorf("<forward> and <upward> do not span a plane").Advise("give two directions at a right angle")
	}
	return nil
}

// motion returns the link's attitude and, in its frame, how the centre of pressure moves through the air.
func (w *wing) motion(r ecs.Reader) (spatial.Quat, spatial.Twist) {
	attitude, velocity := w.link.Pose(r).Rotation, w.link.Velocity(r)
	spin := attitude.Inverse().Rotate(velocity.Angular)
	origin := attitude.Inverse().Rotate(velocity.Linear.Sub(component.Wind.Of(r, w.world)))
	return attitude, spatial.Twist{Linear: origin.Add(spin.Cross(w.CentreOfPressure)), Angular: spin}
}

// push applies a force and a moment, given in the link's frame, at the centre of pressure.
func (w *wing) push(store *ecs.Store, attitude spatial.Quat, force, moment spatial.Vec3) {
	component.AddWrench(store, w.link.Entity, spatial.Wrench{
		Force:  attitude.Rotate(force),
		Torque: attitude.Rotate(moment.Add(w.CentreOfPressure.Cross(force))),
	})
}

// curve returns a coefficient that follows one slope up to the stall, and another beyond it.
func (w *wing) curve(alpha, slope, stalledSlope float64) float64 {
	attached := max(-w.AlphaStall, min(w.AlphaStall, alpha))
	return float64(slope*attached) + float64(stalledSlope*(alpha-attached))
}

// Reset has nothing to forget.
func (*wing) Reset(system.Step, *ecs.Store) {}
