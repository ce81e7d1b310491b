package thruster

import (
	"fmt"
	"time"

	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/port"
)

// jet is the SpacecraftThrusterModel system: a valve that is open for a share of each cycle.
type jet struct {
	Topic, SubTopic string
	ActuatorNumber  int     `sdf:",nonnegative"`
	MaxThrust       float64 `sdf:",required"`
	Frequency       float64 `sdf:"duty_cycle_frequency,positive"`

	link system.Link
	valve
}

type valve struct {
	duty float64
	// The first cycle starts with the first command.
	commanded bool
	// phase is the time since the start of this cycle.
	phase time.Duration
	guard port.Guard
}

func (j *jet) Configure(setup *system.Setup) error {
	model, err := setup.Model()
	if err != nil {
		return err
	}
	*j = jet{Topic: model.Name(setup.Entities), Frequency: 10, link: port.Link(setup, setup.Params, "link_name")}
	if err := setup.Params.Decode(j); err != nil {
		return err
	}
	if j.SubTopic != "" {
		j.Topic += "/" + j.SubTopic
	}
	fault := fmt.Sprintf("it has no finite normalized value for actuator %d", j.ActuatorNumber)
	port.Subscribe(setup, "topic", j.Topic, func(m *msgs.Actuators) {
		duties := m.GetNormalized()
		if j.guard.Admit(j.ActuatorNumber < len(duties) && port.Finite(duties[j.ActuatorNumber]), setup.Report, j.Topic, fault) {
			j.duty, j.commanded = duties[j.ActuatorNumber], true
		}
	})
	return nil
}

func (j *jet) PreUpdate(step system.Step, store *ecs.Store) {
	if step.Paused || !j.commanded {
		return
	}
	if j.phase.Seconds()*j.Frequency < j.duty {
		j.link.AddForce(store, j.link.Pose(store).Rotation.Rotate(spatial.V(0, 0, j.MaxThrust)))
	}
	if j.phase += step.Dt; j.phase.Seconds()*j.Frequency >= 1 {
		j.phase = 0
	}
}

func (j *jet) Reset(system.Step, *ecs.Store) { j.valve = valve{} }
