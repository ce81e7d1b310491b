// Package posepublisher is the PosePublisher system, which publishes where each part of a
// model is in its parent, as transforms.
package posepublisher

import (
	"cmp"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/actuator"
	"github.com/pergola-sim/pergola/server/systems/internal/vehicle"
)

// Register offers the system under Gazebo's names.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{
		Filename: "gz-sim-pose-publisher-system",
		Name:     "gz::sim::systems::PosePublisher",
		New:      func() system.System { return &publisher{} },
	})
}

type settings struct {
	PublishLinkPose, PublishVisualPose, PublishCollisionPose, PublishSensorPose bool
	PublishNestedModelPose                                                      bool
	// PublishModelPose follows PublishNestedModelPose unless it is given.
	PublishModelPose *bool
	UsePoseVectorMsg bool
	UpdateFrequency  float64
	StaticPublisher  bool
}

// selects reports whether an entity's pose is to be published.
func (s *settings) selects(store *ecs.Store, e ecs.Entity) bool {
	if component.Model.Has(store, e) {
		if s.PublishModelPose != nil && component.World.Has(store, store.Parent(e)) {
			return *s.PublishModelPose
		}
		return s.PublishNestedModelPose
	}
	return s.PublishLinkPose && component.Link.Has(store, e) || s.PublishVisualPose && component.Visual.Has(store, e) ||
		s.PublishCollisionPose && component.Collision.Has(store, e) || s.PublishSensorPose && component.Sensor.Has(store, e)
}

// publisher uses its static stream only if it has <static_publisher>.
type publisher struct{ moving, static stream }

func (p *publisher) Configure(setup *system.Setup) error {
	params, s := setup.Params, settings{PublishLinkPose: true}
	if _, err := setup.Model(); err != nil {
		return err
	}
	if err := params.Decode(&s); err != nil {
		return err
	}
	store, parts := setup.Entities, appendTree(nil, setup.Entities, setup.Entity)
	jointed := jointedLinks(store, parts)
	for _, e := range parts {
		if !s.selects(store, e) {
			continue
		}
		to := &p.moving
		if s.StaticPublisher && !jointed[e] {
			to = &p.static
		}
		to.parts = append(to.parts, part{e, vehicle.Frames{
			Parent: cmp.Or(component.ScopedName(store, store.Parent(e)), setup.WorldName), Child: component.ScopedName(store, e),
		}})
	}
	topic := vehicle.ScopedTopic(setup, "pose")
	if !s.StaticPublisher {
		actuator.Ignore(params, "<static_publisher>", "static_update_frequency")
	} else if err := p.static.open(setup, topic+"_static", params.Float("static_update_frequency", s.UpdateFrequency), s.UsePoseVectorMsg); err != nil {
		return err
	}
	return p.moving.open(setup, topic, s.UpdateFrequency, s.UsePoseVectorMsg)
}

func appendTree(entities []ecs.Entity, store *ecs.Store, e ecs.Entity) []ecs.Entity {
	entities = append(entities, e)
	for child := range store.Children(e) {
		entities = appendTree(entities, store, child)
	}
	return entities
}

// jointedLinks returns the links at either end of a joint that moves, but for those that carry their model's frame.
func jointedLinks(store *ecs.Store, entities []ecs.Entity) map[ecs.Entity]bool {
	links := map[ecs.Entity]bool{}
	for _, e := range entities {
		if joint, ok := component.Joint.Get(store, e); ok && joint.Type != sdf.Fixed {
			for _, link := range []ecs.Entity{joint.Parent, joint.Child} {
				links[link] = link != system.Model{Entity: store.Parent(link)}.CanonicalLink(store).Entity
			}
		}
	}
	return links
}

func (p *publisher) PostUpdate(step system.Step, view ecs.View) {
	if !step.Paused {
		p.static.publish(step.SimTime, view)
		p.moving.publish(step.SimTime, view)
	}
}

func (p *publisher) Reset(system.Step, *ecs.Store) {
	p.static.gate.Reset()
	p.moving.gate.Reset()
}
