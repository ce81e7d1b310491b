package instruments

import (
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/system"
)

// altimeter measures height above where it started.
type altimeter struct {
	mount
	start                        float64
	positionNoise, velocityNoise system.Noise
}

func (s *altimeter) Configure(setup *system.SensorSetup) error {
	s.mount = mountOf(setup)
	s.start = s.pose(setup.Entities).Position.Z
	s.positionNoise = noiseIn(setup, setup.Params, "vertical_position")
	s.velocityNoise = noiseIn(setup, setup.Params, "vertical_velocity")
	system.AddOutput(setup, "", s.measure)
	return nil
}

func (s *altimeter) measure(_ system.Step, view ecs.View) *msgs.Altimeter {
	return &msgs.Altimeter{
		VerticalPosition:  s.positionNoise.Apply(s.pose(view).Position.Z - s.start),
		VerticalVelocity:  s.velocityNoise.Apply(s.velocity(view).Z),
		VerticalReference: s.start,
	}
}
