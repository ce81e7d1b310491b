package worldtext

import (
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// paramsTag holds an include's changes to the model that it brings in.
const paramsTag = "experimental:params"

// round is one load of the text, and the changes that it calls for.
type round struct {
	*writer
	document *sdf.Document
	// read holds the entities that the text loads as.
	read      ecs.Store
	revision  xmlfile.Revision
	overrides []*override
	warnings  problem.List
	// counted holds the models that have had their warning about joints.
	counted []ecs.Entity
	// subject is the running top-level entity that is being compared. Unreached holds
	// those with a change for which the text has no place.
	subject   ecs.Entity
	unreached []ecs.Entity
}

// override is what an include is to change in one element of its file.
type override struct {
	include, element *xmlfile.Element
	id               string
	children         []string
	// whole is written in place of the element, if it is not empty.
	whole string
}

func newRound(w *writer, document *sdf.Document) *round {
	r := &round{writer: w, document: document}
	component.CreateWorld(&r.read, document.World)
	return r
}

func (r *round) isInText(element *xmlfile.Element) bool {
	for ; element != nil; element = element.Parent() {
		if element == r.document.Root {
			return true
		}
	}
	return false
}

func (r *round) warn(e ecs.Entity, format string, args ...any) {
	r.warnings.Add(problem.Place{File: r.Path}.Warningf(format, args...).About(component.ScopedName(&r.read, e)))
}

// set gives the element of an entity of the text a child, wherever that element is. It
// returns false if the child is there already.
func (r *round) set(e ecs.Entity, child string) (isNew bool) {
	element, tag := component.Element.Of(&r.read, e), tagOf(child)
	if include := component.Include.Of(&r.read, e); include != nil && (tag == "pose" || tag == "static") {
		element = include
	}
	switch {
	case isWritten(element.Child(tag), child):
		if tag != "pose" { // That may be off by rounding, which comparePose tells apart.
			r.warn(e, "the saved <%s> does not come out as it is in the running world", tag)
		}
		return false
	case r.isInText(element):
		put(&r.revision, element, child)
	default:
		if o := r.overrideOf(e, element); o != nil {
			o.children = append(o.children, child)
		}
	}
	return true
}

func isWritten(element *xmlfile.Element, text string) bool {
	document, err := xmlfile.Parse([]byte(text), "")
	return err == nil && element.Equal(document.Roots()[0])
}

// revised returns an element as change leaves it, ready for set.
func (r *round) revised(element *xmlfile.Element, change func(*xmlfile.Revision)) string {
	var revision xmlfile.Revision
	if !r.isInText(element) {
		r.rebase(&revision, element, "")
	}
	change(&revision)
	return revision.String(element)
}

// overrideOf returns the place for changes to an element of an included file. An include
// cannot reach into a further one: then the outer is written out in full, and this returns nil.
func (r *round) overrideOf(e ecs.Entity, element *xmlfile.Element) *override {
	if last := len(r.overrides) - 1; last >= 0 && r.overrides[last].element == element && r.overrides[last].include == r.includeOf(e, element) {
		return r.overrides[last]
	}
	if include := r.includeOf(e, element); r.isInText(include) && element.Name() != "include" {
		_, id := contentOf(element)
		r.overrides = append(r.overrides, &override{include: include, element: element, id: id})
		return r.overrides[len(r.overrides)-1]
	}
	for _, outer := range component.Path(&r.read, e) {
		if r.isInText(component.Include.Of(&r.read, outer)) {
			r.expand(outer)
			return nil
		}
	}
	r.unreached = append(r.unreached, r.subject)
	r.warn(e, "a change is not saved: it is inside a merged <include> that cannot be reached")
	return nil
}

// contentOf returns the model of the file that holds an element, and the element's name within it.
func contentOf(element *xmlfile.Element) (content *xmlfile.Element, id string) {
	var names []string
	for ; element.Parent() != nil && element.Parent().Name() != "sdf"; element = element.Parent() {
		names = append(names, attr(element, "name"))
	}
	slices.Reverse(names)
	return element, strings.Join(names, "::")
}

// includeOf returns the include that brings in the file of an element of e, or nil.
func (r *round) includeOf(e ecs.Entity, element *xmlfile.Element) *xmlfile.Element {
	content, _ := contentOf(element)
	for ; e != ecs.None; e = r.read.Parent(e) {
		holder := component.Element.Of(&r.read, e)
		if holder == content && !r.isFlat(e) {
			return component.Include.Of(&r.read, e)
		}
		for _, include := range holder.Children("include") {
			if isMerge(include) && r.brings(include, content) {
				return include
			}
		}
	}
	return nil
}

// isFlat reports whether a nested model has no element of its own, as its old file only has "::" in names.
func (r *round) isFlat(model ecs.Entity) bool {
	return component.Element.Of(&r.read, model) == component.Element.Of(&r.read, r.read.Parent(model))
}

// expand writes an included model in place of its include.
func (r *round) expand(e ecs.Entity) {
	model, include := component.Element.Of(&r.read, e), component.Include.Of(&r.read, e)
	var revision xmlfile.Revision
	r.rebase(&revision, model, r.Path)
	revision.SetAttr(model, "name", component.Name.Of(&r.read, e))
	revision.RemoveAttr(model, "placement_frame")
	put(&revision, model, poseText(component.LocalPose(&r.read, e)))
	if static := include.Child("static"); static != nil {
		put(&revision, model, static.String())
	}
	for _, plugin := range include.Children("plugin") {
		revision.Append(model, revision.String(plugin))
	}
	r.revision.Replace(include, revision.String(model))
	r.foreign[component.Name.Of(&r.read, component.TopLevel(&r.read, e))] = true
}

// finish writes the overrides, and reports whether the text has changed.
func (r *round) finish() (changed bool) {
	var includes []*xmlfile.Element
	entries := map[*xmlfile.Element][]string{}
	for _, o := range r.overrides {
		if entry := r.entryFor(o); entry != "" {
			if entries[o.include] == nil {
				includes = append(includes, o.include)
			}
			entries[o.include] = append(entries[o.include], entry)
		}
	}
	for _, include := range includes {
		if params := include.Child(paramsTag); params != nil {
			r.revision.Append(params, strings.Join(entries[include], "\n"))
		} else {
			r.revision.Append(include, branch(paramsTag, entries[include]...))
		}
	}
	return !r.revision.IsEmpty()
}

// entryFor puts an override into the entry that an earlier save made, or else returns a new entry.
func (r *round) entryFor(o *override) string {
	address, action := `element_id="`+Escape(o.id)+`"`, ""
	if o.whole != "" {
		action = "replace"
	}
	var entry *xmlfile.Element
	for _, earlier := range o.include.Child(paramsTag).Children(o.element.Name()) {
		if attr(earlier, "element_id") == o.id {
			entry = earlier
		}
	}
	if attr(entry, "action") != action {
		entry = nil // A new one comes after it, and so has the last word.
	}
	if o.whole != "" {
		whole := withAttrs(o.whole, address+` action="replace"`)
		if entry == nil {
			return whole
		}
		r.revision.Replace(entry, whole)
		return ""
	}
	var children []string
	for _, child := range o.children {
		child = withAttrs(child, `action="`+actionFor(tagOf(child), o.element, entry)+`"`)
		if children = append(children, child); entry != nil {
			put(&r.revision, entry, child)
		}
	}
	if entry != nil {
		return ""
	}
	return branch(o.element.Name()+" "+address, children...)
}

// actionFor says whether the included file has a child. The element is as the entry has left it.
func actionFor(tag string, element, entry *xmlfile.Element) string {
	if earlier := attr(entry.Child(tag), "action"); earlier == "add" || earlier == "" && element.Child(tag) == nil {
		return "add"
	}
	return "replace"
}
