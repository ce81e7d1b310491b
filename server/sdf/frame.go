package sdf

import (
	"strings"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

const (
	separator  = "::"
	modelFrame = "__model__"
)

// frameKind is the name of the element that declares a frame.
type frameKind string

const (
	worldKind    frameKind = "world"
	modelKind    frameKind = "model"
	linkKind     frameKind = "link"
	jointKind    frameKind = "joint"
	explicitKind frameKind = "frame"
)

// frame is a node of the frame graph: anything that a pose or a joint may name.
type frame struct {
	kind frameKind
	name string
	// entity is the scoped name, for problems.
	entity  string
	r       *xmlfile.Reader
	version version
	// include is the <include> that brought a model in, or nil.
	include *xmlfile.Reader
	// holder is the model or world in which the frame is written. Its references
	// are looked up there, and lead only inwards.
	holder *frame
	// scope is set for a model or world.
	scope *scope

	pose    memo[spatial.Pose]
	body    memo[*frame]
	jointed bool
}

// scope is what a model or world holds.
type scope struct {
	members []*frame
	names   map[string]*frame
	lights  []lightSource
	plugins []Plugin
	static  bool
	// A merged model keeps its own scope, so that its poses mean what they did, and
	// lends its members to its holder.
	merged bool
	// failed means that an include with an error belongs here, so a name that is not
	// found may be no fault.
	failed bool
}

func newWorld(r *xmlfile.Reader, v version) *frame {
	return &frame{kind: worldKind, name: WorldFrame, r: r, version: v, scope: &scope{names: map[string]*frame{}}}
}

func (f *frame) newMember(kind frameKind, name string, r *xmlfile.Reader) *frame {
	member := &frame{kind: kind, name: name, entity: f.qualify(name), r: r, version: f.version, holder: f}
	if kind == modelKind {
		member.scope = &scope{names: map[string]*frame{}}
	}
	r.About(member.entity)
	return member
}

// qualify returns the scoped name of something that f holds.
func (f *frame) qualify(name string) string {
	if f.entity == "" || name == "" {
		return f.entity + name
	}
	return f.entity + separator + name
}

// place is where the frame is brought into its holder.
func (f *frame) place() problem.Place {
	if f.include != nil {
		return f.include.Element().Place()
	}
	return f.r.Element().Place()
}

// members returns what a model or world holds of one kind, in the order written.
func (f *frame) members(kind frameKind) []*frame {
	var found []*frame
	for _, member := range f.scope.members {
		if member.kind == kind && (member.scope == nil || !member.scope.merged) {
			found = append(found, member)
		}
	}
	return found
}

// owner returns the model or world that holds f once merges are done.
func (f *frame) owner() *frame {
	owner := f.holder
	for owner.scope.merged {
		owner = owner.holder
	}
	return owner
}

// nameIn returns f's scoped name as seen from a model or world around it.
func (f *frame) nameIn(outer *frame) string {
	name := f.name
	for inner := f.owner(); inner != outer; inner = inner.owner() {
		name = inner.name + separator + name
	}
	return name
}

// find looks up a name such as "base" or "arm::base" in a model or world. If there
// is no such frame, it returns the innermost model that the name led to.
func (f *frame) find(name string) (found, searched *frame) {
	if name == modelFrame && f.kind == modelKind || name == WorldFrame && f.kind == worldKind {
		return f, f
	}
	if member := f.scope.names[name]; member != nil {
		return member, f
	}
	if head, rest, ok := strings.Cut(name, separator); ok {
		if model := f.scope.names[head]; model != nil && model.scope != nil {
			return model.find(rest)
		}
	}
	return nil, f
}
