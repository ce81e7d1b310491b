// Package touch is the TouchPlugin system, which tells when a model has touched a target for long enough.
package touch

import (
	"strings"
	"time"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/port"
	"github.com/pergola-sim/pergola/server/transport"
)

// Register offers the system under Gazebo's names.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{
		Filename: "gz-sim-touchplugin-system",
		Name:     "gz::sim::systems::TouchPlugin",
		New:      func() system.System { return &sentry{} },
	})
}

// mostRemembered keeps the memory flat in a world where things come and go.
const mostRemembered = 1024

type sentry struct {
	// Target is any part of the path of a collision, such as "world/w/model/box/link/l/collision/c".
	Target    string        `sdf:",required"`
	Time      time.Duration `sdf:",required,nonnegative"`
	Namespace string        `sdf:",required"`
	Enabled   bool

	feelers []ecs.Entity
	touched *transport.Publisher[*msgs.Boolean]

	armed bool
	// held is how long the touch has lasted, its first step included.
	held time.Duration
	// targets remembers, of each collision met, whether it is one.
	targets map[ecs.Entity]bool
}

func (s *sentry) Configure(setup *system.Setup) error {
	model, err := setup.Model()
	if err == nil {
		err = setup.Params.Decode(s)
	}
	if err != nil {
		return err
	}
	if s.feelers = feelers(setup.Entities, model); len(s.feelers) == 0 {
		return problem.Place{}.Errorf("the model has no contact sensor to feel with").
			Advise(`give a link a <sensor type="contact"> that names one of its collisions`)
	}
	s.armed, s.targets = s.Enabled, map[ecs.Entity]bool{}
	base := "/" + strings.TrimPrefix(s.Namespace, "/")
	s.touched = port.Advertise[*msgs.Boolean](setup, "namespace", base+"/touched")
	port.Serve(setup, "namespace", base+"/enable", func(m *msgs.Boolean) *msgs.Empty {
		s.armed, s.held = m.GetData(), 0
		return &msgs.Empty{}
	})
	return nil
}

// feelers returns the collisions that the contact sensors of a model's links name.
func feelers(store *ecs.Store, model system.Model) (collisions []ecs.Entity) {
	for link := range model.Links(store) {
		for child := range store.Children(link.Entity) {
			sensor := component.Sensor.Of(store, child)
			if sensor == nil || sensor.Type != "contact" {
				continue
			}
			for _, name := range sensor.Element.Child("contact").Children("collision") {
				if collision := component.Find(store, link.Entity, component.Collision, name.Text()); collision != ecs.None {
					collisions = append(collisions, collision)
				}
			}
		}
	}
	return collisions
}

// PreUpdate asks physics for contacts, anew if a sensor that had asked has stopped.
func (s *sentry) PreUpdate(_ system.Step, store *ecs.Store) {
	for _, collision := range s.feelers {
		if s.armed && !component.Contacts.Has(store, collision) {
			component.Contacts.Set(store, collision, nil)
		}
	}
}

func (s *sentry) PostUpdate(step system.Step, view ecs.View) {
	switch {
	case step.Paused || !s.armed:
	case !s.feelsTarget(view):
		s.held = 0
	default:
		if s.held += step.Dt; s.held > s.Time {
			s.touched.Publish(&msgs.Boolean{Data: true})
			s.armed = false
		}
	}
}

func (s *sentry) feelsTarget(view ecs.View) bool {
	for _, collision := range s.feelers {
		for _, contact := range component.Contacts.Of(view, collision) {
			if s.isTarget(view, ecs.Entity(contact.Other)) || s.isTarget(view, collision) {
				return true
			}
		}
	}
	return false
}

func (s *sentry) isTarget(view ecs.View, collision ecs.Entity) bool {
	is, known := s.targets[collision]
	if !known {
		if len(s.targets) >= mostRemembered {
			clear(s.targets)
		}
		path := "world/" + component.Name.Of(view, component.WorldEntity(view))
		for _, e := range component.Path(view, collision) {
			kind := "/model/"
			if e == collision {
				kind = "/collision/"
			} else if component.Link.Has(view, e) {
				kind = "/link/"
			}
			path += kind + component.Name.Of(view, e)
		}
		is = strings.Contains(path, s.Target)
		s.targets[collision] = is
	}
	return is
}

func (s *sentry) Reset(system.Step, *ecs.Store) {
	s.armed, s.held = s.Enabled, 0
	clear(s.targets) // ids are given out again
}
