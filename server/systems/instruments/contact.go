package instruments

import (
	"cmp"
	"slices"
	"time"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/sensing"
)

// contact reports what touches some collisions of its link, and is silent while nothing does.
type contact struct {
	pads []pad
}

// pad is a collision and its latest touch. That is kept until the sensor is due, so
// that a bounce between two messages is not lost.
type pad struct {
	collision ecs.Entity
	points    []physics.Contact
	stamp     time.Duration
}

func (s *contact) Configure(setup *system.SensorSetup) error {
	entities, link := setup.Entities, setup.Entities.Parent(setup.Entity)
	for _, r := range setup.Params.Children("collision") {
		name := r.String("", "")
		collision := component.Find(entities, link, component.Collision, name)
		if collision == ecs.None {
			r.Report(r.Element().Place().Warningf("<collision> %q is ignored: %s has no such collision", name, component.ScopedName(entities, link)).
				Advise("it has %q", collisionNames(entities, link)))
			continue
		}
		s.pads = append(s.pads, pad{collision: collision})
		if !component.Contacts.Has(entities, collision) {
			component.Contacts.Set(entities, collision, nil)
		}
	}
	if !setup.Params.Has("collision") {
		setup.Report(problem.Place{}.Warningf("this contact sensor feels nothing").Advise("name a collision in <contact><collision>"))
	}
	// Bridges to ROS are set up for the name that Gazebo uses, which is not the sensor's <topic>.
	topic := setup.Params.String("topic", "__default_topic__")
	if topic == "__default_topic__" {
		topic = sensing.ScopedTopic(entities, setup.Entity) + "/contact"
	}
	if outer := component.Sensor.Of(entities, setup.Entity).Topic; outer != "" && outer != topic {
		setup.Report(problem.Place{}.Warningf("the <topic> of a contact sensor is ignored, as in Gazebo, so it publishes on %s", topic).
			Advise("move it into <contact>"))
	}
	setup.Topic = topic
	system.AddOutput(setup, "", s.measure)
	return nil
}

func collisionNames(entities *ecs.Store, link ecs.Entity) (names []string) {
	for child := range entities.Children(link) {
		if component.Collision.Has(entities, child) {
			names = append(names, component.Name.Of(entities, child))
		}
	}
	return names
}

func (s *contact) PostUpdate(step system.Step, view ecs.View) {
	for i := range s.pads {
		if points := component.Contacts.Of(view, s.pads[i].collision); len(points) > 0 {
			s.pads[i].points, s.pads[i].stamp = points, step.SimTime
		}
	}
}

// Forget drops the touches that were due, whether or not anyone listened.
func (s *contact) Forget(sensing.Passed) {
	for i := range s.pads {
		s.pads[i].points = nil
	}
}

func (s *contact) measure(_ system.Step, view ecs.View) *msgs.Contacts {
	var pairs []*msgs.Contact
	for i := range s.pads {
		pairs = s.pads[i].appendPairs(pairs, view)
	}
	if pairs == nil {
		return nil
	}
	return &msgs.Contacts{Contact: pairs}
}

// appendPairs adds a message for each collision that touched the pad.
func (p *pad) appendPairs(pairs []*msgs.Contact, view ecs.View) []*msgs.Contact {
	byOther := func(a, b physics.Contact) int { return cmp.Compare(a.Other, b.Other) }
	var pair *msgs.Contact
	for _, point := range slices.SortedStableFunc(slices.Values(p.points), byOther) {
		if pair.GetCollision2().GetId() != uint64(point.Other) {
			pair = &msgs.Contact{
				Header:     msgs.NewHeader(p.stamp, ""),
				Collision1: describeCollision(view, p.collision), Collision2: describeCollision(view, ecs.Entity(point.Other)),
			}
			pairs = append(pairs, pair)
		}
		pair.Position = append(pair.Position, msgs.NewVector3d(point.Position))
		pair.Normal = append(pair.Normal, msgs.NewVector3d(point.Normal))
		pair.Depth = append(pair.Depth, point.Depth)
		pair.Wrench = append(pair.Wrench, &msgs.JointWrench{
			Body_1Wrench: &msgs.Wrench{Force: msgs.NewVector3d(point.Force)},
			Body_2Wrench: &msgs.Wrench{Force: msgs.NewVector3d(point.Force.Neg())},
		})
	}
	return pairs
}

func describeCollision(view ecs.View, e ecs.Entity) *msgs.Entity {
	return &msgs.Entity{Id: uint64(e), Name: component.ScopedName(view, e)}
}
