// Package first holds one plugin of each of the server's kinds, and says which of them is made.
package first

import (
	"errors"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/rendering"
	"github.com/pergola-sim/pergola/server/system"
)

var errMade = errors.New("made by first")

type (
	plugin struct{}
	sensor struct{}
)

func (plugin) Configure(*system.Setup) error       { return errMade }
func (sensor) Configure(*system.SensorSetup) error { return errMade }

func Register(r *system.Registry) {
	r.AddSystem(system.Definition{New: func() system.System { return plugin{} }})
	r.AddSensorType(system.SensorType{Name: "first", New: func() system.Sensor { return sensor{} }})
	r.AddPhysicsEngine(func(physics.Options) (physics.Engine, error) { return nil, errMade }, "first")
	r.AddRenderEngine(func(rendering.Options) (rendering.Engine, error) { return nil, errMade }, "first")
}
