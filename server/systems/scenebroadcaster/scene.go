package scenebroadcaster

import (
	"fmt"
	"strings"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
)

// describeScene returns the world's settings and those of the given entities that are models or lights.
func describeScene(view ecs.View, entities []ecs.Entity) *msgs.Scene {
	scene := msgs.NewScene(component.Scene.Of(view, component.WorldEntity(view)))
	for _, e := range entities {
		if component.Model.Has(view, e) {
			scene.Model = append(scene.Model, describeModel(view, e))
		} else if component.Light.Has(view, e) {
			scene.Light = append(scene.Light, describeLight(view, e))
		}
	}
	return scene
}

func describeModel(view ecs.View, e ecs.Entity) *msgs.Model {
	model := &msgs.Model{Id: uint32(e), Name: component.Name.Of(view, e), Pose: poseOf(view, e), IsStatic: component.Static.Has(view, e)}
	for child := range view.Children(e) {
		if component.Link.Has(view, child) {
			model.Link = append(model.Link, describeLink(view, child))
		} else if component.Model.Has(view, child) {
			model.Model = append(model.Model, describeModel(view, child))
		}
	}
	return model
}

func describeLink(view ecs.View, e ecs.Entity) *msgs.Link {
	link := &msgs.Link{Id: uint32(e), Name: component.Name.Of(view, e), Pose: poseOf(view, e)}
	for child := range view.Children(e) {
		if component.Visual.Has(view, child) {
			link.Visual = append(link.Visual, describeVisual(view, child))
		} else if component.Light.Has(view, child) {
			link.Light = append(link.Light, describeLight(view, child))
		} else if sensor := component.Sensor.Of(view, child); sensor != nil {
			link.Sensor = append(link.Sensor, &msgs.Sensor{
				Id: uint32(child), ParentId: uint32(e), Name: component.Name.Of(view, child), Pose: poseOf(view, child),
				Type: sensor.Type, Topic: sensor.Topic, UpdateRate: sensor.UpdateRate,
			})
		}
	}
	return link
}

func describeVisual(view ecs.View, e ecs.Entity) *msgs.Visual {
	style := component.Visual.Of(view, e)
	visual := &msgs.Visual{
		Id: uint32(e), ParentId: uint32(view.Parent(e)), Name: component.Name.Of(view, e), Pose: poseOf(view, e),
		CastShadows: style.CastShadows, Transparency: style.Transparency, Geometry: msgs.NewGeometry(component.Geometry.Of(view, e)),
	}
	if material, ok := component.Material.Get(view, e); ok {
		visual.Material = msgs.NewMaterial(material)
	}
	return visual
}

func describeLight(view ecs.View, e ecs.Entity) *msgs.Light {
	light := msgs.NewLight(component.Light.Of(view, e))
	light.Id, light.ParentId, light.Name, light.Pose = uint32(e), uint32(view.Parent(e)), component.Name.Of(view, e), poseOf(view, e)
	return light
}

func poseOf(view ecs.View, e ecs.Entity) *msgs.Pose {
	return msgs.NewPose(component.LocalPose(view, e))
}

// describeGraph returns the tree of the scene in Graphviz's language.
func describeGraph(view ecs.View) string {
	var nodes, edges strings.Builder
	for e, name := range component.Name.All(view) {
		if component.Collision.Has(view, e) || component.Joint.Has(view, e) || component.Joint.Has(view, view.Parent(e)) {
			continue
		}
		fmt.Fprintf(&nodes, "  %d [label=%q];\n", e, fmt.Sprintf("%s (%d)", name, e))
		if parent := view.Parent(e); parent != ecs.None {
			fmt.Fprintf(&edges, "  %d -> %d [label=1];\n", parent, e)
		}
	}
	return "digraph {\n" + nodes.String() + edges.String() + "}\n"
}
