// Package wheelslip is the WheelSlip system, which lets tyres creep over the ground in
// proportion to their speed and to the force on them.
package wheelslip

import (
	"math"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/vehicle"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Register offers the system under Gazebo's names.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{
		Filename: "gz-sim-wheel-slip-system",
		Name:     "gz::sim::systems::WheelSlip",
		New:      func() system.System { return &tyres{} },
	})
}

// tyres has no Reset and no topics: a reset makes it afresh.
type tyres struct{ wheels []wheel }

type wheel struct {
	link  system.Link
	tread []ecs.Entity
	axle  system.Joint
	// creep times the wheel's spin and a compliance is its slip, in metres a second for each newton.
	creep float64
}

func (t *tyres) Configure(setup *system.Setup) error {
	model, err := setup.Model()
	if err != nil {
		return err
	}
	if !setup.Params.Has("wheel") {
		return problem.Place{}.Errorf("<wheel> is missing").Advise(`add a <wheel link_name="..."> for each`)
	}
	var refusals problem.List
	for _, element := range setup.Params.Children("wheel") {
		refusals.Add(problem.From(t.add(setup, model, element), element.Element().Place())...)
	}
	if t.wheels == nil {
		return refusals
	}
	vehicle.Warn(setup, refusals.Err(), problem.Place{})
	return nil
}

func (t *tyres) add(setup *system.Setup, model system.Model, element *xmlfile.Reader) error {
	store, place := setup.Entities, element.Element().Place()
	compliance := vehicle.Compliance{
		Lateral: element.Float("slip_compliance_lateral", 0), Longitudinal: element.Float("slip_compliance_longitudinal", 0),
	}
	radius, load := element.Float("wheel_radius", 0), element.Float("wheel_normal_force", 0)
	link, err := model.Link(store, element.Attr("link_name").String("", ""))
	switch {
	case err != nil:
		return err
	case radius <= 0 || load <= 0 || !vehicle.IsModerate(radius/load):
		return place.Errorf("the wheel's <wheel_radius> is %v and its <wheel_normal_force> %v", radius, load).
			Advise("give its radius, and the weight in newtons that it carries")
	case !compliance.IsValid():
		return place.Errorf("a slip compliance of the wheel is negative or too large").Advise("give 0 for no slip, and about 0.1 for a tyre")
	}
	for joint, spec := range component.Joint.All(store) {
		if spec.Child == link.Entity {
			vehicle.SlipCompliance.Set(store, link.Entity, compliance)
			t.wheels = append(t.wheels, wheel{link: link, tread: vehicle.Tread(setup, link, place), axle: system.Joint{Entity: joint}, creep: radius / load})
			return nil
		}
	}
	return place.Errorf("link %q is the child of no joint", link.Name(store)).Advise("name a wheel that turns on an axle")
}

func (t *tyres) PreUpdate(step system.Step, store *ecs.Store) {
	if step.Paused {
		return
	}
	for _, w := range t.wheels {
		compliance, scale := vehicle.SlipCompliance.Of(store, w.link.Entity), w.creep*math.Abs(w.axle.Velocity(store))
		for _, collision := range w.tread {
			component.SlipCommand.Set(store, collision, physics.Slip{First: scale * compliance.Lateral, Second: scale * compliance.Longitudinal})
		}
	}
}
