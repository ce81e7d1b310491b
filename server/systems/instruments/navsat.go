package instruments

import (
	"math"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/sensing"
)

const radiansPerDegree = math.Pi / 180

// navSat is a satellite receiver.
type navSat struct {
	sensing.Mount
	world   ecs.Entity
	frameID string
	// Each has its own bias, so the horizontal noise is read twice.
	latitude, longitude, altitude system.Noise
	velocityNoise                 axesNoise
}

func (s *navSat) Configure(setup *system.SensorSetup) error {
	s.Mount, s.world, s.frameID = sensing.MountOf(setup), component.WorldEntity(setup.Entities), setup.FrameID
	position, velocity := setup.Params.Child("position_sensing"), setup.Params.Child("velocity_sensing")
	across, along := position.Child("horizontal").Child("noise"), velocity.Child("horizontal").Child("noise")
	s.latitude, s.longitude, s.altitude = setup.Noise(across), setup.Noise(across), noiseIn(setup, position, "vertical")
	s.velocityNoise = axesNoise{setup.Noise(along), setup.Noise(along), noiseIn(setup, velocity, "vertical")}

	const metresPerDegree, absurd = 111e3, 1000
	if spread := math.Sqrt(s.latitude.Variance()) * metresPerDegree; spread > absurd {
		setup.Report(across.Place("stddev").Warningf("horizontal noise is in degrees, as in Gazebo, so this is %.3g km", spread/1000).
			Advise("one metre is 9e-6"))
	}
	if !component.Globe.Has(setup.Entities, s.world) {
		setup.Report(problem.Place{}.Warningf("this receiver has no fix, because the world has no place on the globe").
			Advise("add <spherical_coordinates> to the world"))
	}
	system.AddOutput(setup, "", s.measure)
	return nil
}

func (s *navSat) measure(_ system.Step, view ecs.View) *msgs.NavSat {
	globe, placed := component.Globe.Get(view, s.world)
	if !placed {
		return nil
	}
	at := globe.Location(s.Pose(view).Position)
	// Far from the origin, east, north and up are no longer the origin's.
	local := sdf.Globe{Origin: at}.Rotation().Inverse().Mul(globe.Rotation())
	velocity := s.velocityNoise.apply(local.Rotate(s.Velocity(view)))
	return &msgs.NavSat{
		FrameId:     s.frameID,
		LatitudeDeg: min(max(s.latitude.Apply(at.Latitude), -90), 90), LongitudeDeg: math.Remainder(s.longitude.Apply(at.Longitude), 360),
		Altitude:     s.altitude.Apply(at.Elevation),
		VelocityEast: velocity.X, VelocityNorth: velocity.Y, VelocityUp: velocity.Z,
	}
}
