// Package appearance applies messages that change lights and visuals. The server
// does this itself, so that lamps flash in a world with no other system.
package appearance

import (
	"errors"
	"fmt"
	"math"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/transport"
)

// Serve offers Gazebo Classic's light and visual topics, and Gazebo Sim's topics and services for the same.
func Serve(node *transport.Node, worldName string, entities *ecs.Store, report problem.Reporter) error {
	return errors.Join(
		listen(node, "/gazebo/"+worldName+"/light/modify", entities, report, changeLight),
		listen(node, "/world/"+worldName+"/light_config", entities, report, changeLight),
		listen(node, "/gazebo/"+worldName+"/visual", entities, report, changeVisual),
		listen(node, "/world/"+worldName+"/material_color", entities, report, changeColor),
		answer(node, "/world/"+worldName+"/light_config", entities, report, changeLight),
		answer(node, "/world/"+worldName+"/visual_config", entities, report, changeVisual),
	)
}

// change applies a message, and returns the entity that it has changed, or the last of several.
type change[M proto.Message] func(*ecs.Store, M) (ecs.Entity, error)

// answer takes a request for the user's edit, which is saved. A topic's message may be a lamp's flash.
func answer[M proto.Message](node *transport.Node, service string, entities *ecs.Store, report problem.Reporter, apply change[M]) error {
	handler := func(request M, reply func(*msgs.Boolean)) {
		e, err := apply(entities, request)
		if err != nil {
			report(problem.Place{File: service}.Errorf("%v", err))
		} else {
			component.Edited.Set(entities, e, component.Tag{})
		}
		reply(&msgs.Boolean{Data: err == nil})
	}
	return errors.Join(transport.Serve(node, service, handler), transport.Serve(node, service+"/blocking", handler))
}

func listen[M proto.Message](node *transport.Node, topic string, entities *ecs.Store, report problem.Reporter, apply change[M]) error {
	var lastRefusal string // a sender that repeats its mistake at every step is told once
	_, err := transport.Subscribe(node, topic, func(message M) {
		if _, err := apply(entities, message); err != nil && err.Error() != lastRefusal {
			lastRefusal = err.Error()
			report(problem.Place{}.Warningf("a message on %s is ignored: %v", topic, err))
		}
	})
	return err
}

// identity is how a message names its entity.
type identity interface {
	GetId() uint32
	GetParentId() uint32
	GetName() string
}

func find[T any](entities *ecs.Store, kind ecs.Component[T], message identity, name string) (ecs.Entity, error) {
	found := ecs.Entity(message.GetId())
	if found == ecs.None && message.GetParentId() != 0 {
		found = component.Find(entities, ecs.Entity(message.GetParentId()), kind, message.GetName())
	}
	if found == ecs.None {
		found = component.FindAnywhere(entities, kind, name)
	}
	if !kind.Has(entities, found) {
		return ecs.None, fmt.Errorf("there is no %s with the name %q or the id %d", kind.Name(), name, message.GetId())
	}
	return found, nil
}

func setColor(color *sdf.Color, given *msgs.Color) {
	if given != nil {
		*color = given.SDF()
	}
}

func finiteColors(colors ...sdf.Color) bool {
	for _, c := range colors {
		if !finite(c.R, c.G, c.B, c.A) {
			return false
		}
	}
	return true
}

func finite(values ...float64) bool {
	for _, value := range values {
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return false
		}
	}
	return true
}
