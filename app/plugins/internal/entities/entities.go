// Package entities holds what the plugins that list, select and edit entities have in common.
package entities

import (
	"fmt"
	"maps"
	"slices"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/widgets"
	"github.com/pergola-sim/pergola/widgets/icon"
)

var lightIcons = map[sdf.LightType]icon.Icon{
	sdf.PointLight: icon.PointLight, sdf.DirectionalLight: icon.DirectionalLight, sdf.SpotLight: icon.SpotLight,
}

// SettableAxes holds, for each type of joint, how many axes have a position that the user can set.
var SettableAxes = map[sdf.JointType]int{sdf.Revolute: 1, sdf.Continuous: 1, sdf.Prismatic: 1, sdf.Screw: 1, sdf.Universal: 2, sdf.Revolute2: 2}

// Describe says what an entity is, in a word and in a picture.
func Describe(view ecs.View, e ecs.Entity) (kind string, picture icon.Icon) {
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
	case component.Actor.Has(view, e):
		return "actor", icon.Actor
	case component.World.Has(view, e):
		return "world", icon.World
	}
	return "entity", icon.Link
}

// Names calls one entity by its name, and more by their number.
func Names(view ecs.View, all []ecs.Entity) string {
	if len(all) == 1 {
		return component.Name.Of(view, all[0])
	}
	return fmt.Sprintf("%d entities", len(all))
}

// Within returns e and the entities below it that are of a kind.
func Within[T any](view ecs.View, e ecs.Entity, kind ecs.Component[T]) (found []ecs.Entity) {
	if kind.Has(view, e) {
		found = append(found, e)
	}
	for child := range view.Children(e) {
		found = append(found, Within(view, child, kind)...)
	}
	return found
}

// IsWhole reports whether an entity can be copied and deleted: a model, light or actor directly in the world.
func IsWhole(view ecs.View, e ecs.Entity) bool {
	return component.World.Has(view, view.Parent(e)) && !component.Joint.Has(view, e)
}

// Wholes returns those of some entities that are whole.
func Wholes(view ecs.View, all []ecs.Entity) []ecs.Entity {
	return slices.DeleteFunc(slices.Clone(all), func(e ecs.Entity) bool { return !IsWhole(view, e) })
}

// Toggle adds an entity to the selection, or takes it out.
func Toggle(host plugin.Host, e ecs.Entity) {
	selection := host.Selection()
	if at := slices.Index(selection, e); at >= 0 {
		host.Select(slices.Delete(selection, at, at+1)...)
	} else {
		host.Select(append(selection, e)...)
	}
}

// Delete deletes those of some entities that are whole, as one step. If none is, the server says why not.
func Delete(host plugin.Host, all []ecs.Entity) {
	if wholes := Wholes(host.Entities(), all); len(wholes) > 0 {
		all = wholes
	}
	var edits []plugin.Edit
	for _, e := range all {
		edits = append(edits, plugin.Remove(e))
	}
	if len(edits) > 0 {
		host.Apply("Delete "+Names(host.Entities(), all), edits...)
	}
}

// OnClick has clicked called with a click in the 3D view and the top-level entity under
// it, which may be none. A click that places something is left to the plugin that does.
func OnClick(host plugin.Host, clicked func(plugin.ScenePointer, ecs.Entity)) {
	var placing, pressedToPlace bool
	plugin.On(host, func(event plugin.Spawning) { placing = event != plugin.Spawning{} })
	plugin.On(host, func(event plugin.ScenePointer) {
		if event.Action == widgets.Press {
			pressedToPlace = placing
		}
		if scene := host.Scene(); event.Action == widgets.Click && !pressedToPlace && scene != nil {
			hit, _ := scene.Pick(event.X, event.Y)
			clicked(event, hit.Model)
		}
	})
}

// IsGround reports whether a visual is a plane or a terrain, on which a drag is meant for the camera.
func IsGround(view ecs.View, visual ecs.Entity) bool {
	shape := component.Geometry.Of(view, visual).Shape
	return shape == sdf.Plane || shape == sdf.Heightmap
}

// Prune forgets the entities that have left the world. A reset gives their ids to others.
func Prune[V any](view ecs.View, notes map[ecs.Entity]V) {
	maps.DeleteFunc(notes, func(e ecs.Entity, _ V) bool { return !view.Exists(e) })
}
