package sdf

import (
	"fmt"
	"strings"

	"github.com/pergola-sim/pergola/server/xmlfile"
)

// declareMembers declares what a model or world holds. Joints and frames come
// last, so that in an old file it is they that give way when a name is shared.
func (l *loading) declareMembers(holder *frame) {
	if !l.admit(holder) {
		return
	}
	for _, r := range holder.r.Children("") {
		l.declare(holder, r)
	}
	for _, kind := range []frameKind{jointKind, explicitKind} {
		for _, r := range holder.r.Children(string(kind)) {
			holder.add(holder.newMember(kind, readName(r, holder.version), r))
		}
	}
}

func (l *loading) declare(holder *frame, r *xmlfile.Reader) {
	switch name := r.Element().Name(); {
	case name == "model", name == "actor" && holder.kind == worldKind:
		model := holder.newMember(modelKind, readName(r, holder.version), r)
		model.scope.static = r.Bool("static", false) || holder.scope.static || model.isActor()
		l.declareMembers(model)
		holder.add(model)
	case name == "include":
		l.declareInclude(holder, r)
	case name == "plugin":
		holder.scope.plugins = append(holder.scope.plugins, readPlugin(r))
	case name == "link" && holder.kind == modelKind:
		holder.add(holder.newMember(linkKind, readName(r, holder.version), r))
	case name == "light" && holder.kind == worldKind:
		light := lightSource{name: readName(r, holder.version), r: r, placer: r, version: holder.version}
		holder.scope.lights = append(holder.scope.lights, light)
	}
}

// add gives a member its name in a model or world.
func (f *frame) add(member *frame) {
	if other := f.scope.names[member.name]; other != nil && member.name != "" {
		if other.kind == member.kind || member.version >= frameSemantics {
			reportDuplicate(member, other)
			return
		}
		f.rename(member)
	}
	f.scope.names[member.name] = member
	f.scope.members = append(f.scope.members, member)
}

func reportDuplicate(member, other *frame) {
	advice := "rename one of them"
	if member.include != nil {
		advice = "give the <include> a <name> of its own"
	}
	member.r.Report(member.place().Errorf("<%s> needs a name of its own: %q is also the <%s> at %v",
		member.kind, member.name, other.kind, other.place()).Advise("%s", advice))
}

// rename does as Gazebo does in a file from when a link and a joint could share a name.
func (f *frame) rename(member *frame) {
	name := fmt.Sprintf("%s_%s", member.name, member.kind)
	for i := 0; f.scope.names[name] != nil; i++ {
		name = fmt.Sprintf("%s_%s%d", member.name, member.kind, i)
	}
	member.r.Report(member.place().Notef("<%s> shares its name with a <%s>, and is renamed %q",
		member.kind, f.scope.names[member.name].kind, name))
	member.name = name
}

// readName returns an element's name attribute, and reports it if it is not allowed.
func readName(r *xmlfile.Reader, v version) string {
	name := attr(r.Element(), "name")
	checkName(r, name, v)
	return name
}

func checkName(r *xmlfile.Reader, name string, v version) {
	place, tag := r.Element().Place(), r.Element().Name()
	switch {
	case name == "":
		r.Report(place.Errorf("<%s> needs a name", tag).Advise(`write <%s name="...">`, tag))
	case name == WorldFrame, len(name) >= 4 && strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__"):
		r.Report(place.Errorf("<%s> has the reserved name %q", tag, name).
			Advise(`use a name other than "world" that does not both start and end with "__"`))
	case v >= reservedSeparator && strings.Contains(name, separator):
		r.Report(place.Errorf("<%s> has the name %q, but %q is kept for scopes", tag, name, separator).Advise("rename it"))
	}
}

// siblings keeps the names of one kind of element apart, such as a link's visuals.
type siblings map[string]*xmlfile.Element

func (s siblings) claim(name string, r *xmlfile.Reader) {
	element := r.Element()
	if other := s[name]; other != nil && name != "" {
		r.Report(element.Place().Errorf("<%s> needs a name of its own: %q is also the <%s> at %v",
			element.Name(), name, other.Name(), other.Place()).Advise("rename one of them"))
		return
	}
	s[name] = element
}

// readParts reads the children of a link or joint that have one tag and unique names.
func readParts[T any](f *frame, tag string, read func(r *xmlfile.Reader, name string) T) []T {
	var parts []T
	names := siblings{}
	for _, r := range f.r.Children(tag) {
		name := readName(r, min(f.version, frameSemantics))
		names.claim(name, r.About(f.qualify(name)))
		parts = append(parts, read(r, name))
	}
	return parts
}

func readPlugins(r *xmlfile.Reader) []Plugin {
	var plugins []Plugin
	for _, child := range r.Children("plugin") {
		plugins = append(plugins, readPlugin(child))
	}
	return plugins
}

func readPlugin(r *xmlfile.Reader) Plugin {
	element := r.Element()
	plugin := Plugin{Filename: attr(element, "filename"), Name: attr(element, "name"), Element: element}
	if _, ok := element.Attr("filename"); !ok {
		r.Report(element.Place().Errorf("<plugin> needs a filename").Advise(`write <plugin filename="..." name="...">`))
	}
	return plugin
}
