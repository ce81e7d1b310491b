package vehicle

import (
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Compliance is the ratio of a wheel's slip to its speed, when the ground pushes along the
// tyre as hard as it pushes up.
type Compliance struct{ Lateral, Longitudinal float64 }

// IsValid reports whether a tyre can have the compliance.
func (c Compliance) IsValid() bool {
	return c.Lateral >= 0 && c.Longitudinal >= 0 && IsModerate(c.Lateral+c.Longitudinal)
}

// SlipCompliance is on each link that a WheelSlip system follows. Setting it changes the tyre.
var SlipCompliance = ecs.NewComponent[Compliance]("vehicle.SlipCompliance")

// Tread returns the collisions of a link that is to grip the ground, and warns if it has none.
func Tread(setup *system.Setup, link system.Link, place problem.Place) (collisions []ecs.Entity) {
	for child := range setup.Entities.Children(link.Entity) {
		if component.Collision.Has(setup.Entities, child) {
			collisions = append(collisions, child)
		}
	}
	if collisions == nil {
		setup.Report(place.Warningf("link %q has no collision, so the system has no effect on it", link.Name(setup.Entities)).
			Advise("name the link that touches the ground"))
	}
	return collisions
}

// IgnoreDebug warns of a <debug> that is on.
func IgnoreDebug(params *xmlfile.Reader) {
	if params.Bool("debug", false) {
		params.Report(params.Place("debug").Warningf("<debug> has no effect").Advise("watch the odometry topic, or show contacts in the window"))
	}
}

// TrackTopics returns those on which the track of a <link> takes its speed and the point that it turns about.
func TrackTopics(setup *system.Setup, params *xmlfile.Reader) (speed, pivot string) {
	prefix := Topic(setup, "link/"+params.String("link", "")+"/track_cmd_")
	return params.String("velocity_topic", prefix+"vel"), params.String("center_of_rotation_topic", prefix+"center_of_rotation")
}
