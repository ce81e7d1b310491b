package trackedvehicle

import (
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/actuator"
	"github.com/pergola-sim/pergola/server/systems/internal/port"
	"github.com/pergola-sim/pergola/server/systems/internal/vehicle"
	"github.com/pergola-sim/pergola/server/transport"
)

// side is the tracks on the left or on the right, such as a main one and its flippers.
type side []track

type track struct {
	speed *transport.Publisher[*msgs.Double]
	pivot *transport.Publisher[*msgs.Vector3D]
}

func (s *side) configure(setup *system.Setup, parameter string) (err error) {
	if !setup.Params.Has(parameter) {
		return setup.Params.Place(parameter).Errorf("<%s> is missing", parameter).Advise("add one that holds the track's <link>")
	}
	for _, element := range setup.Params.Children(parameter) {
		// A wrong name is only a warning, as the track is reached by its topics.
		if _, err := port.FindLink(setup, element, "link"); err != nil {
			vehicle.Warn(setup, err, element.Place("link"))
		}
		var t track
		speedTopic, pivotTopic := vehicle.TrackTopics(setup, element)
		if t.speed, err = actuator.Advertise[*msgs.Double](setup, parameter, speedTopic); err != nil {
			return err
		}
		if t.pivot, err = actuator.Advertise[*msgs.Vector3D](setup, parameter, pivotTopic); err != nil {
			return err
		}
		*s = append(*s, t)
	}
	return nil
}

func (s side) send(speed float64, pivot spatial.Vec3) {
	for _, t := range s {
		t.speed.Publish(&msgs.Double{Data: speed})
		t.pivot.Publish(msgs.NewVector3d(pivot))
	}
}
