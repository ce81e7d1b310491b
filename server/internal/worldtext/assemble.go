package worldtext

import (
	"cmp"
	"slices"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/internal/actors"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// identity tells a top-level entity from its copies, and from a later one of its name.
type identity struct {
	name    string
	element *xmlfile.Element
}

// assembly finds which children of the file's <world> still stand for something.
type assembly struct {
	*writer
	source   *xmlfile.Element
	revision xmlfile.Revision
	// unwritten holds the entities that the text lacks so far.
	unwritten map[identity]ecs.Entity
	// kept holds the elements that still stand for an entity.
	kept map[*xmlfile.Element]ecs.Entity
	// gone holds the names of the file that the text has lost.
	gone       map[string]bool
	unpackings []unpacking
}

// assemble returns the world's file with the models, lights, actors and joints that there now are.
func (w *writer) assemble() string {
	world := component.WorldEntity(w.live)
	a := &assembly{
		writer: w, source: component.Element.Of(w.live, world),
		unwritten: map[identity]ecs.Entity{}, kept: map[*xmlfile.Element]ecs.Entity{}, gone: map[string]bool{},
	}
	for e := range w.live.Children(world) {
		a.unwritten[a.identityOf(e)] = e
	}
	if name := component.Name.Of(w.live, world); name != attr(a.source, "name") {
		a.revision.SetAttr(a.source, "name", name) // A model that was opened alone stands in a renamed world.
	}
	w.rebase(&a.revision, a.source, w.Path)
	a.findUnpackings()
	a.matchLoaded()
	for _, child := range a.source.Children("") {
		if slices.Contains([]string{"model", "light", "actor", "joint", "include"}, child.Name()) && a.kept[child] == ecs.None && !isMerge(child) {
			a.revision.Replace(child, "")
		}
	}
	a.cutReferences()
	for _, u := range a.unpackings {
		a.unpack(u)
	}
	for e := range w.live.Children(world) {
		if _, missing := a.unwritten[a.identityOf(e)]; missing && !component.Joint.Has(w.live, e) {
			a.revision.Append(a.source, a.newText(e))
		}
	}
	return a.revision.Document(a.source)
}

func (a *assembly) identityOf(e ecs.Entity) identity {
	return identity{component.Name.Of(a.live, e), component.Element.Of(a.live, e)}
}

func (a *assembly) matchLoaded() {
	for _, model := range a.Loaded.Models {
		a.match(identity{model.Name, model.Element}, cmp.Or(model.Include, model.Element))
	}
	for _, actor := range a.Loaded.Actors {
		a.match(identity{actor.Name, actor.Element}, cmp.Or(actor.Include, actor.Element))
	}
	for _, joint := range a.Loaded.Joints {
		a.match(identity{joint.Name, joint.Element}, joint.Element)
	}
	for _, light := range a.Loaded.Lights {
		// An included light that has changed is written in its place.
		if id := (identity{light.Name, light.Element}); !a.outgrown[a.unwritten[id]] {
			a.match(id, cmp.Or(a.includeOfLight(id), light.Element))
		}
	}
}

func (a *assembly) includeOfLight(id identity) *xmlfile.Element {
	if id.element.Parent() == a.source {
		return nil
	}
	for _, include := range a.source.Children("include") {
		if a.kept[include] == ecs.None && cmp.Or(include.Child("name").Text(), attr(id.element, "name")) == id.name && a.brings(include, id.element) {
			return include
		}
	}
	return nil
}

// match keeps the element that something was loaded from, if that is still in the world.
func (a *assembly) match(id identity, origin *xmlfile.Element) {
	e, present := a.unwritten[id]
	switch {
	case a.isWrittenOut(origin.Parent()):
		if a.kept[origin] = e; !present && id.element.Name() != "light" { // A light is no frame, and may share a model's name.
			a.gone[id.name] = true
		}
	case !slices.ContainsFunc(a.source.Children("include"), isMerge):
		return // It was opened alone, and stands in a built-in world.
	case !present:
		a.problems.Add(problem.Place{File: a.Path}.Warningf("the deletion of %q is not saved: a merged <include> brings it in", id.name).
			Advise("remove it from %s", origin.Place().File))
	}
	delete(a.unwritten, id)
}

// newText writes a top-level entity that was not in the file.
func (a *assembly) newText(e ecs.Entity) string {
	id, pose := a.identityOf(e), actors.Origin(a.live, e)
	if light, ok := component.Light.Get(a.live, e); ok {
		return lightText(id.name, pose, light)
	}
	var revision xmlfile.Revision
	include, file := component.Include.Of(a.live, e), id.element.Place().File
	switch {
	case include != nil:
		a.rebase(&revision, include, a.Path)
		put(&revision, include, leaf("name", id.name))
		put(&revision, include, poseText(pose))
		return revision.String(include)
	case id.element == nil:
		a.problems.Add(problem.Place{File: a.Path}.Warningf("%q is not saved: a system made it, with no SDF", id.name))
		return "<!-- A model that a system made from components is left out. -->"
	case id.element.Parent().Name() == "sdf" && isFile(file):
		return branch("include", leaf("uri", absolute(file)), leaf("name", id.name), poseText(pose))
	}
	a.foreign[id.name] = id.element.Parent() != a.source
	a.rebase(&revision, id.element, a.Path)
	revision.SetAttr(id.element, "name", id.name)
	put(&revision, id.element, poseText(pose))
	return revision.String(id.element)
}
