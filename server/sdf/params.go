package sdf

import (
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/xmlfile"
)

const paramsTag = "experimental:params"

// customize returns an included element with the changes of the include's
// <experimental:params>. The file's own element is shared, and stays as it is.
func (l *loading) customize(include *xmlfile.Reader, content *xmlfile.Element, v version) *xmlfile.Element {
	params := include.Element().Child(paramsTag)
	if params == nil {
		return content
	}
	root, e := content.Draft(), editor{include}
	for _, change := range params.Children("") {
		e.apply(root, change)
	}
	customized := root.Element()
	l.work += l.checkVocabulary(customized, v)
	return customized
}

// editor carries out changes, and reports those that it cannot to the include's reader.
type editor struct{ include *xmlfile.Reader }

// apply makes one change, to the element that its element_id names.
func (e editor) apply(root *xmlfile.Draft, change *xmlfile.Element) {
	id, hasID := change.Attr("element_id")
	action, tag := attr(change, "action"), change.Name()
	if action == "add" {
		tag = "" // the id is that of the new element's parent
	}
	parent, target := findByID(root, id, tag)
	switch {
	case !hasID:
		e.include.Report(change.Place().Errorf("<%s> in <%s> needs an element_id", change.Name(), paramsTag))
	case target == nil || parent == nil && action != "add":
		e.include.Report(change.Place().Errorf("the element_id %q of <%s> names no such element of the included file", id, change.Name()).
			Advise("write its scoped name inside the model, such as link::sensor; it cannot reach into a further <include>"))
	case action == "":
		for _, child := range change.Children("") {
			e.act(target, findChild(target, child), child)
		}
	case action == "add":
		e.act(target, findChild(target, change), change)
	default:
		e.act(parent, target, change)
	}
}

// act carries out a change's action on a target, which may be nil, in its parent.
func (e editor) act(parent, target *xmlfile.Draft, change *xmlfile.Element) {
	switch action := attr(change, "action"); {
	case !slices.Contains([]string{"add", "modify", "remove", "replace"}, action):
		e.include.Report(change.Place().Errorf("the action of <%s> is %q, expected add, modify, remove or replace", change.Name(), action))
	case action == "add", action == "modify" && target == nil && attr(change, "name") == "":
		parent.Children = append(parent.Children, withoutDirections(change))
	case target == nil:
		e.reportMissing(parent, change)
	case action == "replace":
		*target = *withoutDirections(change)
	case action == "modify":
		modify(target, change)
	case len(change.Children("")) == 0:
		removeChild(parent, target)
	default:
		for _, child := range change.Children("") {
			if !removeChild(target, findChild(target, child)) {
				e.reportMissing(target, child)
			}
		}
	}
}

// reportMissing is only a warning, as Gazebo can remove what a file has by default.
func (e editor) reportMissing(parent *xmlfile.Draft, change *xmlfile.Element) {
	e.include.Report(change.Place().Warningf("this change is ignored: the <%s> at %v has no such <%s>", parent.Name, parent.Place, change.Name()))
}

// modify sets the attributes and values that a change has, and leaves the others.
func modify(target *xmlfile.Draft, change *xmlfile.Element) {
	for _, a := range withoutDirections(change).Attrs {
		target.SetAttr(a.Name, a.Value)
	}
	children := change.Children("")
	if len(children) == 0 {
		target.Text, target.Place = change.Text(), change.Place()
	}
	for _, child := range children {
		if existing := findChild(target, child); existing != nil {
			modify(existing, child)
		} else {
			target.Children = append(target.Children, child.Draft())
		}
	}
}

func withoutDirections(change *xmlfile.Element) *xmlfile.Draft {
	draft := change.Draft()
	draft.Attrs = slices.DeleteFunc(draft.Attrs, func(a xmlfile.Attr) bool { return a.Name == "action" || a.Name == "element_id" })
	return draft
}

func removeChild(parent, child *xmlfile.Draft) bool {
	parent.Children = slices.DeleteFunc(parent.Children, func(other *xmlfile.Draft) bool { return other == child })
	return child != nil
}

func draftName(d *xmlfile.Draft) string {
	for _, a := range d.Attrs {
		if a.Name == "name" {
			return a.Value
		}
	}
	return ""
}

// findChild returns the first child with a change's tag and name. A name that only one
// of the two has does not count.
func findChild(parent *xmlfile.Draft, change *xmlfile.Element) *xmlfile.Draft {
	want := attr(change, "name")
	for _, child := range parent.Children {
		if name := draftName(child); child.Name == change.Name() && (name == want || name == "" || want == "") {
			return child
		}
	}
	return nil
}

// findByID returns the element with a scoped name below root, and its parent. An empty
// id is root itself, and an empty tag matches any.
func findByID(root *xmlfile.Draft, id, tag string) (parent, found *xmlfile.Draft) {
	if id == "" {
		return nil, root
	}
	for _, child := range root.Children {
		name := draftName(child)
		if name == id && (tag == "" || child.Name == tag) {
			return root, child
		}
		if rest, below := strings.CutPrefix(id, name+separator); below && rest != "" {
			if parent, found = findByID(child, rest, tag); found != nil {
				return parent, found
			}
		}
	}
	return nil, nil
}
