package serverconfig

import (
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/problem"
)

// Target returns the entity that an entry is for. If there is none it returns
// [ecs.None] and reports why.
func (e Entry) Target(view ecs.View, report problem.Reporter) ecs.Entity {
	world := component.WorldEntity(view)
	worldName := component.Name.Of(view, world)
	place := e.Plugin.Element.Place()
	fullName := func(entity ecs.Entity) string { return worldName + "::" + component.ScopedName(view, entity) }

	var target ecs.Entity
	var advice string
	switch e.EntityType {
	case "world":
		if e.EntityName == "*" || e.EntityName == worldName {
			return world
		}
		// A config that serves several worlds is no mistake.
		report(place.Notef("%s is left out: it is for the world %q, and this is %q", e.Plugin.Filename, e.EntityName, worldName))
		return ecs.None
	case "model":
		target = first(view, component.Model, e.EntityName, func(model ecs.Entity) string { return component.Name.Of(view, model) })
		advice = `give a model's plain name; "*" works only for worlds`
	case "sensor":
		target = first(view, component.Sensor, e.EntityName, fullName)
		advice = "give the full name, " + worldName + "::model::link::sensor"
	case "visual":
		target = first(view, component.Visual, e.EntityName, fullName)
		advice = "give the full name, " + worldName + "::model::link::visual"
	default:
		report(place.Warningf("%s is left out: its entity_type is %q", e.Plugin.Filename, e.EntityType).
			Advise("use world, model, sensor or visual"))
		return ecs.None
	}
	if target == ecs.None {
		report(place.Warningf("%s is left out: the world has no %s called %q", e.Plugin.Filename, e.EntityType, e.EntityName).
			Advise("%s", advice))
	}
	return target
}

func first[T any](view ecs.View, kind ecs.Component[T], name string, nameOf func(ecs.Entity) string) ecs.Entity {
	for entity := range kind.All(view) {
		if nameOf(entity) == name {
			return entity
		}
	}
	return ecs.None
}
