package sensing

import (
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Mount is a sensor and the link that carries it, which for a sensor on a joint is the joint's child.
type Mount struct {
	Link   system.Link
	sensor ecs.Entity
}

// MountOf returns the mount of the sensor that is being configured.
func MountOf(setup *system.SensorSetup) Mount {
	link := setup.Entities.Parent(setup.Entity)
	if joint, onJoint := component.Joint.Get(setup.Entities, link); onJoint {
		link = joint.Child
	}
	return Mount{system.Link{Entity: link}, setup.Entity}
}

// Pose returns the sensor's pose in the world.
func (m Mount) Pose(r ecs.Reader) spatial.Pose { return component.WorldPose(r, m.sensor) }

// Velocity returns that of the sensor's origin, in the world's axes.
func (m Mount) Velocity(r ecs.Reader) spatial.Vec3 {
	return m.Link.VelocityAt(r, m.Link.Pose(r).Inverse().Apply(m.Pose(r).Position))
}

// Choose reads a child that must be one of some words, the first of which is the default.
func Choose(r *xmlfile.Reader, name string, words ...string) string {
	word := r.String(name, words[0])
	if !slices.Contains(words, word) {
		r.Report(r.Place(name).Errorf("<%s> is %q, expected one of %s", name, word, strings.Join(words, ", ")))
	}
	return word
}
