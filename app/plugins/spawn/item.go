package spawn

import (
	"errors"
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/resource"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// item is a model, a light or an actor that is being placed.
type item struct {
	request plugin.SpawnRequested
	name    string
	// ghost has the pose that the SDF gives, which is relative to the clicked point.
	ghost plugin.Ghost
	// originals are what a paste copies, in place of a request.
	originals []original
}

// readItem leaves the warnings to the server, which reads the same again.
func readItem(finder *resource.Finder, request plugin.SpawnRequested) (*item, error) {
	document, problems := read(sdf.Loader{Finder: finder}, request)
	if err := problems.Err(); err != nil {
		return nil, err
	}
	it := &item{request: request}
	switch {
	case document.Model != nil:
		it.name, it.ghost = document.Model.Name, plugin.Ghost{Model: document.Model, Pose: document.Model.Pose}
		if request.Drop > 0 {
			it.ghost.Model = withPlumbLine(document.Model, request.Drop, request.Drop)
		}
	case document.Light != nil:
		it.name, it.ghost = document.Light.Name, plugin.Ghost{Light: document.Light, Pose: document.Light.Pose}
	case document.Actor != nil:
		// A ghost has no skeleton, so a post of a person's height stands in.
		const height = 1.8
		it.name, it.ghost = document.Actor.Name, plugin.Ghost{Model: withPlumbLine(&sdf.Model{Pose: document.Actor.Pose}, 0, height), Pose: document.Actor.Pose}
	default:
		return nil, errors.New("only a model, a light or an actor can be inserted, not a world")
	}
	it.name = strings.ReplaceAll(it.name, "_", " ")
	return it, nil
}

func read(loader sdf.Loader, request plugin.SpawnRequested) (*sdf.Document, problem.List) {
	if request.URI == "" {
		return loader.Parse([]byte(request.SDF), "inserted SDF")
	}
	path, err := loader.Finder.Model(request.URI, "")
	if err != nil {
		return nil, problem.From(err, problem.Place{})
	}
	return loader.Load(path)
}

func (it *item) hint() string {
	if it.request.Drop > 0 {
		return "Click to drop the " + it.name + ", Shift+click to set it down, Esc to cancel"
	}
	return "Click to place the " + it.name + ", Esc to cancel"
}

func (it *item) edits(pose spatial.Pose) (label string, edits []plugin.Edit) {
	for _, o := range it.originals {
		edits = append(edits, plugin.Copy(o.entity, pose.Mul(o.offset)))
	}
	switch {
	case edits != nil:
		return "Paste " + strings.TrimPrefix(it.name, "copy of "), edits
	case it.request.URI != "":
		return "Insert " + it.name, []plugin.Edit{plugin.Include(it.request.URI, pose)}
	}
	return "Insert " + it.name, []plugin.Edit{plugin.Insert(it.request.SDF, pose)}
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

// withPlumbLine returns a copy of a model with a spot on the surface, which is drop
// below it, and a line up from there.
func withPlumbLine(model *sdf.Model, drop, height float64) *sdf.Model {
	mark := func(radius, length float64) *sdf.Visual {
		return &sdf.Visual{
			Pose: spatial.At(0, 0, length/2), VisibilityFlags: ^uint32(0),
			Geometry: sdf.Geometry{Shape: sdf.Cylinder, Radius: radius, Length: length},
		}
	}
	marked := *model
	marked.Links = append(slices.Clone(model.Links), &sdf.Link{
		Pose:    model.Pose.Inverse().Mul(spatial.At(0, 0, -drop)),
		Visuals: []*sdf.Visual{mark(0.012, height), mark(0.15, 0.01)},
	})
	return &marked
}
