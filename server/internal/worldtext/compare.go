package worldtext

import (
	"math"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/internal/actors"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// pair is one thing as it runs, and as the text has it.
type pair struct{ live, read ecs.Entity }

// children returns the children that the two have in common.
func (r *round) children(p pair) (pairs []pair) {
	type key struct{ name, tag string }
	keyOf := func(view ecs.View, e ecs.Entity) key {
		if component.Light.Has(view, e) { // one that came in a message has no element
			return key{component.Name.Of(view, e), "light"}
		}
		return key{component.Name.Of(view, e), component.Element.Of(view, e).Name()}
	}
	read := map[key]ecs.Entity{}
	for e := range r.read.Children(p.read) {
		read[keyOf(r.read.View(), e)] = e
	}
	for e := range r.live.Children(p.live) {
		if twin, ok := read[keyOf(r.live, e)]; ok {
			pairs = append(pairs, pair{e, twin})
		}
	}
	return pairs
}

func (r *round) compareWorld() {
	world := pair{component.WorldEntity(r.live), component.WorldEntity(&r.read)}
	r.compareSettings(world)
	r.compareGlobe(world)
	for _, p := range r.children(world) {
		name := component.Name.Of(r.live, p.live)
		r.subject = p.live
		switch {
		case r.isToExpand(p.read):
			r.expand(p.read)
		case component.Model.Has(r.live, p.live):
			r.comparePose(p)
			r.compareModel(p, r.foreign[name] || r.isMarked(p.live))
		case component.Actor.Has(r.live, p.live):
			r.comparePose(p)
		default:
			r.comparePart(p)
		}
	}
}

// isToExpand reports whether an entity has an include in the text, within a model that is to be written out in full.
func (r *round) isToExpand(e ecs.Entity) bool {
	return r.Expand != nil && r.Expand(component.Name.Of(r.live, r.subject)) && r.isInText(component.Include.Of(&r.read, e))
}

// isMarked reports whether the user has changed anything within an entity.
func (r *round) isMarked(e ecs.Entity) bool {
	for child := range r.live.Children(e) {
		if r.isMarked(child) {
			return true
		}
	}
	return component.Edited.Has(r.live, e) || component.Posed.Has(r.live, e)
}

func (r *round) isPosed(e ecs.Entity) bool {
	return component.Posed.Has(r.live, component.TopLevel(r.live, e))
}

func (r *round) compareModel(model pair, thoroughly bool) {
	static := component.Static.Has(r.live, model.live)
	switch {
	case static == component.Static.Has(&r.read, model.read):
	case r.isFlat(model.read):
		r.warn(model.read, "<static> is not saved: the model has no element of its own, only a prefix in the names of its links")
	default:
		if r.set(model.read, flag("static", static)); !r.revision.IsEmpty() {
			return // The models within may follow by themselves, and the next round will see.
		}
	}
	for _, p := range r.children(model) {
		switch {
		case r.isToExpand(p.read):
			r.expand(p.read)
		case component.Model.Has(r.live, p.live):
			if r.isPosed(p.live) && !r.isFlat(p.read) {
				r.comparePose(p)
			}
			r.compareModel(p, thoroughly)
		case thoroughly:
			r.comparePart(p)
		}
	}
}

// comparePose also takes away a placement frame, which would give the pose another meaning.
func (r *round) comparePose(p pair) {
	pose, read := actors.Origin(r.live, p.live), component.LocalPose(&r.read, p.read)
	// The links of a model that is written flat carry its pose.
	for outer := p; component.Link.Has(r.live, p.live) && r.isFlat(r.read.Parent(outer.read)); {
		outer = pair{r.live.Parent(outer.live), r.read.Parent(outer.read)}
		pose = component.LocalPose(r.live, outer.live).Mul(pose)
	}
	if nearPose(pose, read) {
		return
	}
	element, include := component.Element.Of(&r.read, p.read), component.Include.Of(&r.read, p.read)
	placed := attr(element, "placement_frame") != ""
	switch {
	case r.isInText(include) && placed && include.Child("placement_frame").Text() != modelFrame:
		put(&r.revision, include, leaf("placement_frame", modelFrame))
	case r.isInText(include) && !placed:
		drop(&r.revision, include, "placement_frame")
	case r.isInText(element) && placed:
		r.revision.RemoveAttr(element, "placement_frame")
	}
	text := poseText(pose)
	// A member of a merged model is placed in that model's frame, which shows in how its pose was read.
	// One that names another frame loses the name in this round, and is put right in the next.
	if old := element.Child("pose"); include == nil && !placed && !r.isInText(element) && isMerge(r.includeOf(p.read, element)) &&
		attr(old, "relative_to") == "" && attr(old, "frame") == "" {
		text = poseText(xmlfile.NewReader(element).Pose("pose", spatial.Identity()).Mul(read.Inverse()).Mul(pose))
	}
	if !r.set(p.read, text) && !sameButForAngles(pose, read) {
		r.warn(p.read, "the saved <pose> does not come out as it is in the running world")
	}
}

// sameButForAngles allows for the digits that angles lose near a pitch of 90°.
func sameButForAngles(a, b spatial.Pose) bool {
	const lost = 1e-6
	off := a.Inverse().Mul(b)
	return off.Position.Length() < lost*max(1, a.Position.Length()) && off.Rotation.Angle() < lost
}

// near allows for rounding, and takes equal infinities for equal.
func near(a, b float64) bool {
	return a == b || math.Abs(a-b) <= 1e-11*max(1, min(math.Abs(a), math.Abs(b)))
}

func nearVector(a, b spatial.Vec3) bool { return near(a.X, b.X) && near(a.Y, b.Y) && near(a.Z, b.Z) }

func nearPose(a, b spatial.Pose) bool {
	return nearVector(a.Position, b.Position) && a.Rotation.Inverse().Mul(b.Rotation).Angle() < 1e-10
}
