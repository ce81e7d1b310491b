package flashlight

import (
	"strings"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
)

// lightsBelow returns the lights of a model's links, and then, depth first, those
// of its nested models.
func lightsBelow(entities *ecs.Store, model ecs.Entity) []ecs.Entity {
	var own, nested []ecs.Entity
	for child := range entities.Children(model) {
		if component.Model.Has(entities, child) {
			nested = append(nested, lightsBelow(entities, child)...)
			continue
		}
		for part := range entities.Children(child) {
			if component.Light.Has(entities, part) {
				own = append(own, part)
			}
		}
	}
	return append(own, nested...)
}

// isCalled reports whether name is a link's plain name, or the end of its scoped
// name, such as "nested::link" or "model::nested::link".
func isCalled(entities *ecs.Store, link ecs.Entity, name string) bool {
	return strings.HasSuffix("::"+component.ScopedName(entities, link), "::"+name)
}

// listIDs says which ids would have been right.
func listIDs(entities *ecs.Store, lights []ecs.Entity) string {
	const most = 12
	if len(lights) == 0 {
		return "its links have no <light>"
	}
	var ids []string
	for _, light := range lights[:min(len(lights), most)] {
		ids = append(ids, component.Name.Of(entities, entities.Parent(light))+"/"+component.Name.Of(entities, light))
	}
	if len(lights) > most {
		ids = append(ids, "and more")
	}
	return "it has " + strings.Join(ids, ", ")
}
