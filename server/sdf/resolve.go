package sdf

import (
	"maps"
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

const (
	// maxSuggestions bounds the search for near names, which reads a whole scope each time.
	maxSuggestions = 100
	// maxChain is the most frames of a cycle that a message lists.
	maxChain = 20
	// maxLength, in metres, is beyond any world and well short of overflow.
	maxLength = 1e10
)

// reference is a frame's name where a file uses it.
type reference struct {
	name string
	// role says what names the frame, such as "relative_to of <pose>".
	role  string
	r     *xmlfile.Reader
	place problem.Place
	// lenient is for a name whose absence Gazebo overlooks.
	lenient bool
}

func attrReference(r *xmlfile.Reader, name string) reference {
	element := r.Element()
	ref := reference{name: attr(element, name), r: r, place: element.Place()}
	if ref.name != "" {
		ref.role = name + " of <" + element.Name() + ">"
	}
	return ref
}

func childReference(r *xmlfile.Reader, name string) reference {
	return reference{name: r.String(name, ""), role: "<" + name + ">", r: r, place: r.Place(name)}
}

// relativeTo returns the frame named by the <pose> in r.
func relativeTo(r *xmlfile.Reader, v version) reference {
	ref := attrReference(r.Child("pose"), "relative_to")
	if ref.name == "" && v < frameSemantics {
		return attrReference(r.Child("pose"), "frame")
	}
	return ref
}

// follow returns the frame that a reference names in a model or world. It returns
// nil if the reference is empty, or after reporting that there is no such frame.
func (l *loading) follow(holder *frame, ref reference) *frame {
	if ref.name == "" {
		return nil
	}
	found, searched := holder.find(ref.name)
	if found == nil && !searched.scope.failed {
		missing := ref.place.Errorf("%s names %q, which is not a link, joint, model or frame of %s",
			ref.role, ref.name, describeHolder(holder))
		missing.Advice = l.suggest(searched, ref.name)
		if ref.lenient {
			missing.Severity = problem.Warning
			missing.Message += ", and is ignored"
		}
		ref.r.Report(missing)
	}
	return found
}

func describeHolder(holder *frame) string {
	if holder.entity == "" {
		return "the world"
	}
	return "the model " + holder.entity
}

func (l *loading) suggest(searched *frame, name string) string {
	if name == WorldFrame {
		return "inside a model, only a joint's <parent> can name the world"
	}
	if l.suggestions++; l.suggestions > maxSuggestions {
		return ""
	}
	last := name[strings.LastIndex(name, ":")+1:]
	if nearest, ok := xmlfile.Nearest(last, slices.Sorted(maps.Keys(searched.scope.names))); ok {
		return `did you mean "` + nearest + `"?`
	}
	return ""
}

// memo is a value of a frame that is worked out once, from other frames.
type memo[T any] struct {
	value T
	done  bool
	// depth is the frame's place, from 1, in the chain being resolved, or 0.
	depth int
}

// get returns the value, or fallback after reporting that it depends on itself.
func (m *memo[T]) get(l *loading, f *frame, fallback T, compute func(*frame) T) T {
	switch {
	case m.done:
		return m.value
	case m.depth > 0:
		reportCycle(l.resolving[m.depth-1:])
		return fallback
	}
	l.resolving = append(l.resolving, f)
	m.depth = len(l.resolving)
	m.value, m.done = compute(f), true
	l.resolving = l.resolving[:m.depth-1]
	return m.value
}

func reportCycle(chain []*frame) {
	var names []string
	for _, f := range chain[:min(len(chain), maxChain)] {
		names = append(names, f.name)
	}
	if len(chain) > maxChain {
		names = append(names, "...")
	}
	first := chain[0]
	first.r.Report(first.place().Errorf("<%s> is in a cycle of frames: %s -> %s", first.kind, strings.Join(names, " -> "), first.name).
		Advise("change a relative_to, attached_to or <child> so that the chain ends"))
}

// attachment returns the frame that a joint or an explicit frame moves with, which is
// also what its pose is relative to by default. It is nil after a fault.
func (l *loading) attachment(f *frame) *frame {
	if f.kind == jointKind {
		if child := childReference(f.r, "child"); child.name != WorldFrame {
			return l.follow(f.holder, child)
		}
		return nil
	}
	if ref := attrReference(f.r, "attached_to"); ref.name != "" {
		return l.follow(f.holder, ref)
	}
	return f.holder
}

// body returns the link that a frame moves with. For a frame that no link carries
// it returns the world or a model without links, and after a fault nil.
func (l *loading) body(f *frame) *frame {
	if f == nil || f.kind == linkKind || f.kind == worldKind {
		return f
	}
	return f.body.get(l, f, nil, func(f *frame) *frame {
		if f.kind == modelKind {
			return l.canonicalLink(f)
		}
		return l.body(l.attachment(f))
	})
}

func (l *loading) canonicalLink(model *frame) *frame {
	if ref := attrReference(model.r, "canonical_link"); ref.name != "" {
		link := l.follow(model, ref)
		if link != nil && link.kind != linkKind {
			model.r.Report(ref.place.Errorf("%s must name a link, but %q is a <%s>", ref.role, ref.name, link.kind))
			return nil
		}
		return link
	}
	if links := model.members(linkKind); len(links) > 0 {
		return links[0]
	}
	for _, nested := range model.members(modelKind) {
		if link := l.body(nested); link != nil && link.kind == linkKind {
			return link
		}
	}
	return model
}

// poseIn returns the pose of f in a model or world that holds it, at any depth.
func (l *loading) poseIn(f, outer *frame) spatial.Pose {
	if f == outer {
		return spatial.Identity()
	}
	pose := f.pose.get(l, f, spatial.Identity(), l.localPose)
	if f.holder == outer {
		return pose
	}
	return l.poseIn(f.holder, outer).Mul(pose)
}

// localPose works out the pose of a frame in its holder.
func (l *loading) localPose(f *frame) spatial.Pose {
	pose, base := l.writtenPose(f)
	if base != nil && base != f.holder {
		pose = l.poseIn(base, f.holder).Mul(pose)
	}
	if f.kind == modelKind {
		return l.placed(f, pose)
	}
	return pose
}

// writtenPose returns a frame's <pose> and what it is relative to; nil is the holder.
func (l *loading) writtenPose(f *frame) (pose spatial.Pose, base *frame) {
	r, v := f.r, f.version
	if f.include != nil && f.include.Has("pose") {
		r, v = f.include, f.holder.version
	}
	if ref := relativeTo(r, v); ref.name != "" {
		return readPose(r), l.follow(f.holder, ref)
	}
	if f.kind == jointKind || f.kind == explicitKind {
		return readPose(r), l.attachment(f)
	}
	return readPose(r), nil
}

// partPose returns the <pose> of a part of a link or joint, such as a visual,
// relative to that link or joint.
func (l *loading) partPose(f *frame, r *xmlfile.Reader) spatial.Pose {
	ref := relativeTo(r, f.version)
	ref.lenient = true
	return l.reexpress(readPose(r), l.follow(f.holder, ref), f, f.holder)
}

// reexpress takes a pose from one frame to another, both within holder. A nil
// from leaves it as it is.
func (l *loading) reexpress(pose spatial.Pose, from, to, holder *frame) spatial.Pose {
	if from == nil || from == to {
		return pose
	}
	return l.poseIn(to, holder).Inverse().Mul(l.poseIn(from, holder)).Mul(pose)
}

// turn takes a direction from one frame to another, as reexpress does a pose.
func (l *loading) turn(direction spatial.Vec3, from, to, holder *frame) spatial.Vec3 {
	return l.reexpress(spatial.Identity(), from, to, holder).Rotation.Rotate(direction)
}

func readPose(r *xmlfile.Reader) spatial.Pose {
	pose := r.Pose("pose", spatial.Identity())
	if !pose.IsFinite() || pose.Position.Length() > maxLength {
		r.Report(r.Place("pose").Errorf("<pose> is too large: expected a position within %g m", maxLength))
		return spatial.Identity()
	}
	return pose
}
