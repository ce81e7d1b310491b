package instruments

import (
	"math"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/portable"
	"github.com/pergola-sim/pergola/server/systems/internal/sensing"
)

// The lowest layer of the US Standard Atmosphere of 1976.
const (
	seaPressure    = 101325.0 // Pa
	seaTemperature = 288.15   // K
	seaDensity     = 1.225    // kg/m³
	lapseRate      = 0.0065   // K/m
	// pressureExponent is gravity times the molar mass of air, over the gas constant and the lapse rate.
	pressureExponent = 9.80665 * 28.9644 / (8314.32 * lapseRate)
	earthRadius      = 6356766.0 // m, for geopotential heights
)

// temperatureAt stops at absolute zero, so that there is a vacuum above 44 km and not a NaN.
func temperatureAt(height float64) float64 { return max(seaTemperature-float64(lapseRate*height), 0) }

// airPressure is a barometer.
type airPressure struct {
	sensing.Mount
	// altitude is that of the world's origin.
	altitude float64
	noise    system.Noise
}

func (s *airPressure) Configure(setup *system.SensorSetup) error {
	s.Mount, s.altitude, s.noise = sensing.MountOf(setup), setup.Params.Float("reference_altitude", 0), noiseIn(setup, setup.Params, "pressure")
	system.AddOutput(setup, "", s.measure)
	return nil
}

func (s *airPressure) measure(_ system.Step, view ecs.View) *msgs.FluidPressure {
	height := s.altitude + s.Pose(view).Position.Z
	geopotential := earthRadius * height / (earthRadius + height)
	pressure := float64(seaPressure * portable.Pow(temperatureAt(geopotential)/seaTemperature, pressureExponent))
	return &msgs.FluidPressure{Pressure: s.noise.Apply(pressure), Variance: s.noise.Variance()}
}

// airSpeed is a pitot tube that points along its X.
type airSpeed struct {
	sensing.Mount
	world ecs.Entity
	noise system.Noise
}

func (s *airSpeed) Configure(setup *system.SensorSetup) error {
	s.Mount, s.world, s.noise = sensing.MountOf(setup), component.WorldEntity(setup.Entities), noiseIn(setup, setup.Params, "pressure")
	system.AddOutput(setup, "", s.measure)
	return nil
}

func (s *airSpeed) measure(_ system.Step, view ecs.View) *msgs.AirSpeed {
	const hectopascal = 100 // the unit of this noise in Gazebo, for which autopilots' models are tuned
	pose := s.Pose(view)
	temperature := temperatureAt(pose.Position.Z)
	density := seaDensity * portable.Pow(temperature/seaTemperature, pressureExponent-1)
	speed := pose.Rotation.Inverse().Rotate(s.Velocity(view).Sub(component.Wind.Of(view, s.world))).X
	pressure := density * speed * math.Abs(speed) / 2
	return &msgs.AirSpeed{DiffPressure: s.noise.Apply(pressure/hectopascal) * hectopascal, Temperature: temperature}
}
