package xmlfile

import (
	"slices"
	"strings"

	"github.com/beevik/etree"

	"github.com/pergola-sim/pergola/server/problem"
)

// Draft is an element that is being made or changed. Each has a place of its own, so
// that a problem in a converted file points at the line that it came from.
type Draft struct {
	Name, Text string
	Place      problem.Place
	Attrs      []Attr
	Children   []*Draft
}

// Attr is an attribute of a [Draft].
type Attr struct{ Name, Value string }

// Draft returns a copy of the element and all below it, without comments.
func (e *Element) Draft() *Draft {
	draft := &Draft{Name: e.Name(), Text: e.Text(), Place: e.Place()}
	for _, attr := range e.attrs() {
		draft.Attrs = append(draft.Attrs, Attr{attr.Key, attr.Value})
	}
	for _, child := range e.all() {
		draft.Children = append(draft.Children, child.Draft())
	}
	return draft
}

// Add appends a child, and returns it.
func (d *Draft) Add(name string, place problem.Place) *Draft {
	child := &Draft{Name: name, Place: place}
	d.Children = append(d.Children, child)
	return child
}

// Ensure returns the first element at a path such as "surface/friction". What is
// missing of the path is added, at the given place.
func (d *Draft) Ensure(path string, place problem.Place) *Draft {
	for name := range strings.SplitSeq(path, "/") {
		if at := slices.IndexFunc(d.Children, func(child *Draft) bool { return child.Name == name }); at >= 0 {
			d = d.Children[at]
		} else {
			d = d.Add(name, place)
		}
	}
	return d
}

// Set gives the element at a path its text and its place, and returns it.
func (d *Draft) Set(path, text string, place problem.Place) *Draft {
	child := d.Ensure(path, place)
	child.Text, child.Place = text, place
	return child
}

// SetAttr sets an attribute, and returns d.
func (d *Draft) SetAttr(name, value string) *Draft {
	if at := slices.IndexFunc(d.Attrs, func(attr Attr) bool { return attr.Name == name }); at >= 0 {
		d.Attrs[at].Value = value
	} else {
		d.Attrs = append(d.Attrs, Attr{name, value})
	}
	return d
}

// Element returns the draft as it now is, indented, as a root.
func (d *Draft) Element() *Element { return d.finish(nil, "\n") }

func (d *Draft) finish(parent *Element, indent string) *Element {
	node := etree.NewElement("")
	node.Tag = d.Name // NewElement would split it at a colon
	for _, attr := range d.Attrs {
		node.Attr = append(node.Attr, etree.Attr{Key: attr.Name, Value: attr.Value})
	}
	if d.Text != "" {
		node.CreateText(d.Text)
	}
	element := &Element{node: node, text: strings.TrimSpace(d.Text), place: d.Place, parent: parent}
	for _, draft := range d.Children {
		child := draft.finish(element, indent+"  ")
		node.CreateText(indent + "  ")
		node.AddChild(child.node)
		element.children = append(element.children, child)
	}
	if len(d.Children) > 0 {
		node.CreateText(indent)
	}
	return element
}
