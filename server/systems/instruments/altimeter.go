package instruments

import (
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/sensing"
)

// altimeter measures height above where it started.
type altimeter struct {
	sensing.Mount
	start                        float64
	positionNoise, velocityNoise system.Noise
}

func (s *altimeter) Configure(setup *system.SensorSetup) error {
	s.Mount = sensing.MountOf(setup)
	s.start = s.Pose(setup.Entities).Position.Z
	s.positionNoise = noiseIn(setup, setup.Params, "vertical_position")
	s.velocityNoise = noiseIn(setup, setup.Params, "vertical_velocity")
	system.AddOutput(setup, "", s.measure)
	return nil
}

func (s *altimeter) measure(_ system.Step, view ecs.View) *msgs.Altimeter {
	return &msgs.Altimeter{
		VerticalPosition:  s.positionNoise.Apply(s.Pose(view).Position.Z - s.start),
		VerticalVelocity:  s.velocityNoise.Apply(s.Velocity(view).Z),
		VerticalReference: s.start,
	}
}
