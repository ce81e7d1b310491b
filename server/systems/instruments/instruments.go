// Package instruments has the sensors that need no picture of the world, and the system
// that Gazebo has for each: Imu, Contact, ForceTorque, NavSat, Magnetometer, Altimeter,
// AirPressure, AirSpeed and LogicalCamera.
package instruments

import (
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/sensing"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Register offers the types of sensor and their systems.
func Register(registry *system.Registry) {
	for _, kind := range []system.SensorType{
		{Name: "imu", System: systemName("imu", "Imu"), New: newSensor[imu]},
		{Name: "contact", System: systemName("contact", "Contact"), New: newSensor[contact]},
		{Name: "force_torque", Topic: "forcetorque", System: systemName("forcetorque", "ForceTorque"), New: newSensor[forceTorque]},
		{Name: "navsat", Aliases: []string{"gps"}, System: systemName("navsat", "NavSat"), New: newSensor[navSat]},
		{Name: "altimeter", System: systemName("altimeter", "Altimeter"), New: newSensor[altimeter]},
		{Name: "air_pressure", System: systemName("air-pressure", "AirPressure"), New: newSensor[airPressure]},
		{Name: "air_speed", System: systemName("air-speed", "AirSpeed"), New: newSensor[airSpeed]},
		{Name: "logical_camera", System: systemName("logical-camera", "LogicalCamera"), New: newSensor[logicalCamera]},
	} {
		offer(registry, kind, func(runner *sensing.Runner) system.System { return runner })
	}
	offer(registry, system.SensorType{Name: "magnetometer", System: systemName("magnetometer", "Magnetometer"), New: newSensor[magnetometer]},
		func(runner *sensing.Runner) system.System { return &magnetometers{Runner: runner} })
}

func offer(registry *system.Registry, kind system.SensorType, wrap func(*sensing.Runner) system.System) {
	registry.AddSensorType(kind)
	registry.AddSystem(system.Definition{
		Filename: kind.System.Filename, Name: kind.System.Name,
		New: func() system.System { return wrap(sensing.NewRunner(kind.System.Filename)) },
	})
}

func systemName(library, class string) system.Owner {
	return system.Owner{Filename: "gz-sim-" + library + "-system", Name: "gz::sim::systems::" + class}
}

func newSensor[T any, P interface {
	*T
	system.Sensor
}]() system.Sensor {
	return P(new(T))
}

// noiseIn reads the <noise> in a child of an element.
func noiseIn(setup *system.SensorSetup, r *xmlfile.Reader, child string) system.Noise {
	return setup.Noise(r.Child(child).Child("noise"))
}

// axesNoise is the noise of three axes.
type axesNoise struct{ x, y, z system.Noise }

func readAxesNoise(setup *system.SensorSetup, r *xmlfile.Reader) axesNoise {
	return axesNoise{noiseIn(setup, r, "x"), noiseIn(setup, r, "y"), noiseIn(setup, r, "z")}
}

func (n axesNoise) apply(v spatial.Vec3) spatial.Vec3 {
	return spatial.V(n.x.Apply(v.X), n.y.Apply(v.Y), n.z.Apply(v.Z))
}
