// Package environment is EnvironmentPreload, which reads quantities such as temperature or
// current from a file, and the environmental sensors, which measure them.
package environment

import (
	"math"
	"path/filepath"
	"time"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/sensing"
)

const sensorsFilename = "gz-sim-environmental-sensor-system"

// Register offers the two systems and the type of sensor.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{
		Filename: "gz-sim-environment-preload-system", Name: "gz::sim::systems::EnvironmentPreload",
		New: func() system.System { return &preload{} },
	})
	runner := system.Owner{Filename: sensorsFilename, Name: "gz::sim::systems::EnvironmentalSystem"}
	registry.AddSystem(system.Definition{Filename: runner.Filename, Name: runner.Name, New: func() system.System { return sensing.NewRunner(sensorsFilename) }})
	registry.AddSensorType(system.SensorType{Name: "environmental_sensor", System: runner, New: func() system.Sensor { return &sensor{} }})
}

// field is a table, and how its axes lie in the world. It never changes.
type field struct {
	*table
	// reference is global, ecef or spherical.
	reference           string
	degrees, ignoreTime bool
}

// loaded is on the world while EnvironmentPreload runs.
var loaded = ecs.NewComponent[*field]("environment.Field")

// preload is the system that reads the file.
type preload struct {
	entities *ecs.Store
	field    *field
}

func (p *preload) Configure(setup *system.Setup) (err error) {
	params := setup.Params
	dimensions := params.Child("dimensions")
	space := dimensions.Child("space")
	reference, units := space.Attr("reference").String("", "global"), space.Attr("units").String("", "radians")
	f := &field{reference: reference, degrees: units == "degrees", ignoreTime: dimensions.Bool("ignore_time", false)}
	names := [axes]string{dimensions.String("time", "t"), space.String("x", "x"), space.String("y", "y"), space.String("z", "z")}
	path, place := params.String("data", ""), params.Place("data")
	switch {
	case path == "":
		return place.Errorf("<data> is missing").Advise("name a CSV file")
	case reference != "global" && reference != "ecef" && reference != "spherical":
		return dimensions.Place("space").Errorf("the reference of <space> is %q, expected global, ecef or spherical", reference)
	case units != "radians" && !f.degrees:
		return dimensions.Place("space").Errorf("the units of <space> are %q, expected radians or degrees", units)
	case !filepath.IsAbs(path):
		path = filepath.Join(filepath.Dir(place.File), path)
	}
	if f.table, err = readTable(path, names); err != nil {
		return err
	}
	p.entities, p.field = setup.Entities, f
	loaded.Set(p.entities, component.WorldEntity(p.entities), f)
	return nil
}

// Reset saves reading the file again.
func (p *preload) Reset(system.Step, *ecs.Store) {}

func (p *preload) Close() {
	if p.field == nil {
		return
	}
	if world := component.WorldEntity(p.entities); loaded.Of(p.entities, world) == p.field {
		loaded.Unset(p.entities, world)
	}
}

// coordinates returns a time and a point of the world on the table's axes. It fails for latitudes in a world with no globe.
func (f *field) coordinates(view ecs.View, world ecs.Entity, now time.Duration, p spatial.Vec3) (at [axes]float64, ok bool) {
	switch globe, placed := component.Globe.Get(view, world); {
	case !placed && f.reference == "spherical":
		return at, false
	case !placed:
	case f.reference == "global":
		p = spatial.RPY(0, 0, globe.Heading*(math.Pi/180)).Rotate(p)
	case f.reference == "ecef":
		p = globe.Planet.Centred(globe.Origin).Add(globe.Rotation().Rotate(p))
	default:
		location := globe.Location(p)
		if p = spatial.V(location.Latitude, location.Longitude, location.Elevation); !f.degrees {
			p = p.Mul(spatial.V(math.Pi/180, math.Pi/180, 1))
		}
	}
	if f.ignoreTime {
		return [axes]float64{math.Inf(-1), p.X, p.Y, p.Z}, true
	}
	return [axes]float64{now.Seconds(), p.X, p.Y, p.Z}, true
}
