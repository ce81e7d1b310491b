package spawn

import (
	"math"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/entities"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// original is something to copy, and its pose from the point that the user will click.
type original struct {
	entity ecs.Entity
	offset spatial.Pose
}

// copiesOf returns an item that keeps some entities' places among one another, and
// sets the lowest of them down on what is clicked.
func copiesOf(view ecs.View, scene plugin.Scene, all []ecs.Entity) *item {
	anchor := spatial.Vec3{Z: math.Inf(1)}
	for _, e := range all {
		position := component.LocalPose(view, e).Position
		anchor.X, anchor.Y = anchor.X+position.X/float64(len(all)), anchor.Y+position.Y/float64(len(all))
		if low, _, found := scene.Bounds(e); found && !component.Light.Has(view, e) {
			anchor.Z = min(anchor.Z, low.Z)
		}
	}
	// Bounds are in single precision, and a light keeps its height.
	if anchor.Z = math.Round(anchor.Z*1e5) / 1e5; math.IsInf(anchor.Z, 1) {
		anchor.Z = 0
	}
	fromAnchor := spatial.At(-anchor.X, -anchor.Y, -anchor.Z)
	it, look := &item{name: "copy of " + entities.Names(view, all)}, &sdf.Link{Pose: spatial.Identity()}
	for _, e := range all {
		it.originals = append(it.originals, original{e, fromAnchor.Mul(component.LocalPose(view, e))})
		for _, visual := range entities.Within(view, e, component.Visual) {
			look.Visuals = append(look.Visuals, describeVisual(view, visual, fromAnchor))
		}
	}
	it.ghost = plugin.Ghost{Model: &sdf.Model{Pose: spatial.Identity(), Links: []*sdf.Link{look}}, Pose: spatial.Identity()}
	if len(look.Visuals) == 0 {
		it.ghost.Model = withPlumbLine(it.ghost.Model, 0, max(it.originals[0].offset.Position.Z, 0.1))
	}
	return it
}

func describeVisual(view ecs.View, e ecs.Entity, frame spatial.Pose) *sdf.Visual {
	visual := &sdf.Visual{Pose: frame.Mul(component.WorldPose(view, e)), Geometry: component.Geometry.Of(view, e), VisibilityFlags: math.MaxUint32}
	if material, ok := component.Material.Get(view, e); ok {
		visual.Material = &material
	}
	return visual
}
