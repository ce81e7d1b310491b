// Package kineticenergy is the KineticEnergyMonitor system, which tells of a crash: a
// sudden loss of a link's kinetic energy.
package kineticenergy

import (
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/port"
	"github.com/pergola-sim/pergola/server/transport"
)

// Register offers the system under Gazebo's names.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{
		Filename: "gz-sim-kinetic-energy-monitor-system",
		Name:     "gz::sim::systems::KineticEnergyMonitor",
		New:      func() system.System { return &monitor{} },
	})
}

// Energies are in joules.
type monitor struct {
	link      system.Link
	threshold float64
	losses    *transport.Publisher[*msgs.Double]
	history
}

type history struct {
	energy, loss float64
	// onset means that the last loss came suddenly, and waits for the rest of its impact.
	onset bool
}

func (m *monitor) Configure(setup *system.Setup) error {
	model, err := setup.Model()
	if err != nil {
		return err
	}
	params := setup.Params
	m.link, m.threshold = port.Link(setup, params, "link_name"), params.Float("kinetic_energy_threshold", 7)
	m.losses = port.Advertise[*msgs.Double](setup, "topic", params.String("topic", "/model/"+model.Name(setup.Entities)+"/kinetic_energy"))
	return nil
}

func (m *monitor) PostUpdate(step system.Step, view ecs.View) {
	if step.Paused || !view.Exists(m.link.Entity) {
		return
	}
	body := component.Inertial.Of(view, m.link.Entity)
	velocity := m.link.VelocityAt(view, body.Pose.Position)
	spin := m.link.Pose(view).Rotation.Mul(body.Pose.Rotation).Inverse().Rotate(m.link.Velocity(view).Angular)
	energy := (float64(body.Mass*velocity.Dot(velocity)) + spin.Dot(body.Inertia.Apply(spin))) / 2
	loss := max(m.energy-energy, 0)

	// An impact takes two steps: one closes the gap, and the next stops the body.
	total, onset := loss, !m.onset && loss > 2*m.loss
	if m.onset {
		total += m.loss
	}
	if !onset && total > m.threshold {
		m.losses.Publish(&msgs.Double{Data: total})
	}
	m.history = history{energy, loss, onset}
}

func (m *monitor) Reset(system.Step, *ecs.Store) { m.history = history{} }
