package worldtext

import (
	"cmp"
	"strings"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// head returns the top-level part of a frame's name.
func head(frame string) string {
	name, _, _ := strings.Cut(strings.TrimSpace(frame), "::")
	return name
}

// baseOf returns the top-level name of what an element's <pose> is relative to.
func baseOf(element *xmlfile.Element) string {
	pose := element.Child("pose")
	return head(cmp.Or(attr(pose, "relative_to"), attr(pose, "frame")))
}

// cutReferences takes out the frames that depend on what has gone. A pose that does so
// is left at the origin, for a later round to mend.
func (a *assembly) cutReferences() {
	for more := true; more; {
		more = false
		for _, frame := range a.topLevel("frame") {
			name := attr(frame, "name")
			if !a.gone[name] && (a.gone[head(attr(frame, "attached_to"))] || a.gone[baseOf(frame)]) {
				a.gone[name], more = true, true
				a.revision.Replace(frame, "")
			}
		}
	}
	for _, child := range a.topLevel("") {
		if a.gone[baseOf(child)] {
			a.revision.Replace(child.Child("pose"), poseText(spatial.Identity()))
		}
		if joint, ok := component.Joint.Get(a.live, a.kept[child]); ok {
			a.freeJoint(child, joint)
		}
	}
}

// freeJoint has a joint name its links, where it named a frame that has gone or that
// unpacking may have taken off its link. Later rounds mend its pose and its axes.
func (a *assembly) freeJoint(element *xmlfile.Element, joint component.JointSpec) {
	world := component.WorldEntity(a.live)
	for tag, link := range map[string]ecs.Entity{"parent": joint.Parent, "child": joint.Child, "gearbox_reference_body": joint.GearboxReference} {
		end := element.Child(tag)
		name := head(end.Text())
		isModel := component.Find(a.live, world, component.Model, name) != ecs.None
		if end != nil && (a.gone[name] || len(a.unpackings) > 0 && !isModel) {
			a.revision.Replace(end, leaf(tag, cmp.Or(component.ScopedName(a.live, link), sdf.WorldFrame)))
		}
	}
	for _, tag := range axisTags {
		if xyz := element.Child(tag).Child("xyz"); a.gone[head(attr(xyz, "expressed_in"))] {
			a.revision.RemoveAttr(xyz, "expressed_in")
		}
	}
}
