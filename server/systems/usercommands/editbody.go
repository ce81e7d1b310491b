package usercommands

import (
	"fmt"
	"slices"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/systems/usercommands/internal/history"
	"github.com/pergola-sim/pergola/server/systems/usercommands/internal/reshape"
)

// setPart sets a component of a part of a model, and marks the part as one to save.
func setPart[T any](ed *editor, e ecs.Entity, kind ecs.Component[T], value T) {
	history.Set(ed.step, e, kind, value)
	ed.step.Tag(e, component.Edited, true)
}

// partsOf returns what e holds of a kind, and refuses what has none or is not part of a model.
func partsOf[T any](ed *editor, e ecs.Entity, kind ecs.Component[T], lacking string) ([]ecs.Entity, error) {
	if !component.Model.Has(ed.entities, component.TopLevel(ed.entities, e)) {
		return nil, fmt.Errorf("%q is not a model or a part of one", ed.name(e))
	}
	parts := within(ed.entities, e, kind)
	if len(parts) == 0 {
		return nil, fmt.Errorf("%q has no %s", ed.name(e), lacking)
	}
	return parts, nil
}

func (ed *editor) resize(e ecs.Entity, factors spatial.Vec3) error {
	if component.Geometry.Has(ed.entities, e) {
		e = ed.entities.Parent(e)
	}
	if _, err := partsOf(ed, e, component.Geometry, "shape"); err != nil {
		return err
	}
	if !factors.IsFinite() || min(factors.X, factors.Y, factors.Z) <= 0 {
		return fmt.Errorf("%q cannot be resized by %v: each factor must be a number above 0", ed.name(e), factors)
	}
	if len(within(ed.entities, e, component.Joint)) > 0 && len(within(ed.entities, e, component.Link)) > 1 {
		return fmt.Errorf("%q has joints, which would come apart; resize its links one by one", ed.name(e))
	}
	return ed.stretch(e, factors)
}

// stretch resizes what e holds, by factors along e's axes.
func (ed *editor) stretch(e ecs.Entity, factors spatial.Vec3) error {
	if geometry, isShape := component.Geometry.Get(ed.entities, e); isShape {
		stretched, err := reshape.Stretch(geometry, factors)
		if err == nil {
			setPart(ed, e, component.Geometry, stretched)
		}
		return err
	}
	before := ed.solids(e)
	for child := range ed.entities.Children(e) {
		if component.Joint.Has(ed.entities, child) {
			continue
		}
		pose := component.LocalPose(ed.entities, child)
		if moved := reshape.Scale(pose.Position, factors); moved != pose.Position {
			if err := ed.move(child, spatial.Pose{Position: moved, Rotation: pose.Rotation}); err != nil {
				return err
			}
		}
		if err := ed.stretch(child, reshape.Along(pose.Rotation, factors)); err != nil {
			return err
		}
	}
	inertial, isLink := component.Inertial.Get(ed.entities, e)
	switch {
	case !isLink:
		return nil
	case len(before) == 1 && before[0].Geometry.Solid(1).Mass > 0:
		return ed.setInertial(e, reshape.Follow(inertial, before[0], ed.solids(e)[0]))
	}
	return ed.setInertial(e, reshape.StretchMass(inertial, factors))
}

// solids returns the collisions of a link, or its visuals if it has none.
func (ed *editor) solids(link ecs.Entity) []reshape.Solid {
	var collisions, visuals []reshape.Solid
	for e := range ed.entities.Children(link) {
		solid := reshape.Solid{Geometry: component.Geometry.Of(ed.entities, e), Pose: component.LocalPose(ed.entities, e)}
		if component.Collision.Has(ed.entities, e) {
			collisions = append(collisions, solid)
		} else if component.Visual.Has(ed.entities, e) {
			visuals = append(visuals, solid)
		}
	}
	if len(collisions) == 0 {
		return visuals
	}
	return collisions
}

func (ed *editor) setInertial(link ecs.Entity, inertial sdf.Inertial) error {
	const lightest, heaviest = 1e-15, 1e15 // kg
	if inertial.Mass != 0 && !(inertial.Mass >= lightest && inertial.Mass <= heaviest) || !inertial.Inertia.IsFinite() {
		return fmt.Errorf("%q cannot weigh %g kg; the limits are %g and %g", ed.name(link), inertial.Mass, lightest, heaviest)
	}
	setPart(ed, link, component.Inertial, inertial)
	return nil
}

func (ed *editor) setGeometry(e ecs.Entity, given *msgs.Geometry) error {
	shapes, err := partsOf(ed, e, component.Geometry, "shape")
	if err != nil {
		return err
	}
	links := within(ed.entities, e, component.Link)
	before := make([][]reshape.Solid, len(links))
	for i, link := range links {
		before[i] = ed.solids(link)
	}
	for _, shape := range shapes {
		geometry, err := ed.geometryFor(shape, given)
		if err != nil {
			return err
		}
		setPart(ed, shape, component.Geometry, geometry)
	}
	for i, link := range links {
		if len(before[i]) == 1 && err == nil {
			err = ed.setInertial(link, reshape.Follow(component.Inertial.Of(ed.entities, link), before[i][0], ed.solids(link)[0]))
		}
	}
	return err
}

func (ed *editor) geometryFor(shape ecs.Entity, given *msgs.Geometry) (sdf.Geometry, error) {
	geometry, old := given.SDF(), component.Geometry.Of(ed.entities, shape)
	switch {
	case given.GetMesh() != nil && old.Shape == sdf.Mesh:
		geometry = old
		geometry.Scale = given.GetMesh().GetScale().Vec3()
	case geometry.Shape == sdf.Empty:
		return old, fmt.Errorf("%q can be given a box, sphere, cylinder, capsule, cone or ellipsoid, or another scale if it is a mesh", ed.name(shape))
	case geometry.Shape == sdf.Plane && old.Shape != sdf.Plane:
		return old, fmt.Errorf("%q cannot become a plane", ed.name(shape))
	}
	return geometry, reshape.Check(geometry)
}

func (ed *editor) setMass(e ecs.Entity, mass float64) error {
	links, err := partsOf(ed, e, component.Inertial, "link")
	if err != nil {
		return err
	}
	if !(mass > 0) {
		return fmt.Errorf("%q cannot weigh %g kg; give a number above 0", ed.name(e), mass)
	}
	var total float64
	for _, link := range links {
		total += component.Inertial.Of(ed.entities, link).Mass
	}
	for _, link := range links {
		inertial, share := component.Inertial.Of(ed.entities, link), 1/float64(len(links))
		if total > 0 {
			share = inertial.Mass / total
		}
		if err := ed.setInertial(link, reshape.Weigh(inertial, reshape.Tidy(mass*share))); err != nil {
			return err
		}
	}
	return nil
}

func (ed *editor) setStatic(model ecs.Entity, static bool) error {
	switch {
	case !component.Model.Has(ed.entities, model):
		return fmt.Errorf("%q is not a model", ed.name(model))
	case !static && component.Static.Has(ed.entities, ed.entities.Parent(model)):
		return fmt.Errorf("%q is inside a static model", ed.name(model))
	case !static:
		if err := ed.checkMovable(model); err != nil {
			return err
		}
	}
	for _, inner := range within(ed.entities, model, component.Model) {
		ed.step.Tag(inner, component.Static, static)
	}
	return nil
}

func (ed *editor) checkMovable(model ecs.Entity) error {
	isEndless := func(e ecs.Entity) bool {
		shape := component.Geometry.Of(ed.entities, e).Shape
		return shape == sdf.Plane || shape == sdf.Heightmap
	}
	if slices.ContainsFunc(within(ed.entities, model, component.Collision), isEndless) {
		return fmt.Errorf("%q must stay static: a plane or a heightmap cannot move", ed.name(model))
	}
	for _, inner := range within(ed.entities, model, component.Model) {
		if len(within(ed.entities, inner, component.Link)) == 0 {
			return fmt.Errorf("%q must stay static: it has no link", ed.name(inner))
		}
	}
	jointed := map[ecs.Entity]bool{}
	for _, joint := range component.Joint.All(ed.entities) {
		jointed[joint.Parent], jointed[joint.Child] = true, true
	}
	for _, link := range within(ed.entities, model, component.Link) {
		if inertial := component.Inertial.Of(ed.entities, link); !jointed[link] && !(inertial.Mass > 0 && inertial.Inertia.Determinant() > 0) {
			return fmt.Errorf("%q must stay static: %q has no mass or no inertia", ed.name(model), ed.name(link))
		}
	}
	return nil
}
