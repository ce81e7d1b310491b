package entitytree

import (
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/widgets/icon"
)

// entry is one entity of an outline, in which each is followed by its descendants.
type entry struct {
	entity             ecs.Entity
	name, kind         string
	icon               icon.Icon
	depth, descendants int
}

func changesOutline(delta *ecs.Delta) bool {
	for range component.Name.Changed(delta) {
		return true
	}
	return delta.Whole || len(delta.Created)+len(delta.Removed) > 0
}

func outlineOf(view ecs.View) []entry {
	outline := make([]entry, 0, view.Len())
	var add func(parent ecs.Entity, depth int)
	add = func(parent ecs.Entity, depth int) {
		for child := range view.Children(parent) {
			at := len(outline)
			kind, picture := describe(view, child)
			outline = append(outline, entry{entity: child, name: component.Name.Of(view, child), kind: kind, icon: picture, depth: depth})
			add(child, depth+1)
			outline[at].descendants = len(outline) - at - 1
		}
	}
	for world := range component.World.All(view) {
		add(world, 0)
	}
	return outline
}

var lightIcons = map[sdf.LightType]icon.Icon{
	sdf.PointLight: icon.PointLight, sdf.DirectionalLight: icon.DirectionalLight, sdf.SpotLight: icon.SpotLight,
}

func describe(view ecs.View, e ecs.Entity) (kind string, picture icon.Icon) {
	switch {
	case component.Model.Has(view, e):
		return "model", icon.Box
	case component.Link.Has(view, e):
		return "link", icon.Link
	case component.Joint.Has(view, e):
		return "joint", icon.Joint
	case component.Visual.Has(view, e):
		return "visual", icon.Visual
	case component.Collision.Has(view, e):
		return "collision", icon.Collision
	case component.Light.Has(view, e):
		return "light", lightIcons[component.Light.Of(view, e).Type]
	case component.Sensor.Has(view, e):
		return "sensor", icon.Camera
	}
	return "entity", icon.Link
}
