package spawn

import (
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// item is a model or a light that is being placed.
type item struct {
	request plugin.SpawnRequested
	name    string
	// ghost has the pose that the SDF gives, which is relative to the clicked point.
	ghost plugin.Ghost
}

// newItem returns nil for a world.
func newItem(request plugin.SpawnRequested, document *sdf.Document) *item {
	it := &item{request: request}
	switch {
	case document.Model != nil:
		it.name, it.ghost = document.Model.Name, plugin.Ghost{Model: document.Model, Pose: document.Model.Pose}
		if request.Drop > 0 {
			it.ghost.Model = withPlumbLine(document.Model, request.Drop)
		}
	case document.Light != nil:
		it.name, it.ghost = document.Light.Name, plugin.Ghost{Light: document.Light, Pose: document.Light.Pose}
	default:
		return nil
	}
	it.name = strings.ReplaceAll(it.name, "_", " ")
	return it
}

func (it *item) hint() string {
	if it.request.Drop > 0 {
		return "Click to drop the " + it.name + ", Shift+click to set it down, Esc to cancel"
	}
	return "Click to place the " + it.name + ", Esc to cancel"
}

func (it *item) poseAt(hit plugin.Hit, lifted bool) spatial.Pose {
	pose := it.ghost.Pose
	// A thing about as wide as it is tall then stands clear of a wall that was clicked.
	offWall := spatial.V(hit.Normal.X, hit.Normal.Y, 0).Scale(pose.Position.Z)
	pose.Position = pose.Position.Add(hit.Point).Add(offWall)
	if lifted {
		pose.Position.Z += it.request.Drop
	}
	return pose
}

func (it *item) ghostAt(hit plugin.Hit) plugin.Ghost {
	ghost := it.ghost
	ghost.Pose = it.poseAt(hit, true)
	return ghost
}

// withPlumbLine returns a copy of a model with a line down to a spot where it will land.
func withPlumbLine(model *sdf.Model, drop float64) *sdf.Model {
	mark := func(radius, length float64) *sdf.Visual {
		return &sdf.Visual{
			Pose: spatial.At(0, 0, length/2), VisibilityFlags: ^uint32(0),
			Geometry: sdf.Geometry{Shape: sdf.Cylinder, Radius: radius, Length: length},
		}
	}
	marked := *model
	marked.Links = append(slices.Clone(model.Links), &sdf.Link{
		Pose:    model.Pose.Inverse().Mul(spatial.At(0, 0, -drop)),
		Visuals: []*sdf.Visual{mark(0.012, drop), mark(0.15, 0.01)},
	})
	return &marked
}
