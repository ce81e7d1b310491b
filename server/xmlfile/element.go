// Package xmlfile reads XML as people write it, and remembers the file and line
// of every element.
//
// It accepts what Gazebo's parser accepts and a strict one does not: "--" in
// comments, "::" in names, a bare "&", several roots, and blank lines before the
// declaration. Comments and layout are kept, so a document can be written back.
package xmlfile

import (
	"slices"
	"strings"

	"github.com/beevik/etree"

	"github.com/pergola-sim/pergola/server/problem"
)

// Element is an XML element. It never changes, so goroutines may share it. Its
// methods treat nil as an empty element.
type Element struct {
	node     *etree.Element
	text     string
	place    problem.Place
	parent   *Element
	children []*Element
}

// Name returns the element's name with any prefix, such as "gz:policies".
func (e *Element) Name() string {
	if e == nil {
		return ""
	}
	return e.node.Tag
}

// Place returns where the element's start tag is.
func (e *Element) Place() problem.Place {
	if e == nil {
		return problem.Place{}
	}
	return e.place
}

// Text returns the element's own text, without the white space around it.
func (e *Element) Text() string {
	if e == nil {
		return ""
	}
	return e.text
}

// Attr returns the value of an attribute, and whether the element has it.
func (e *Element) Attr(name string) (string, bool) {
	for _, attr := range e.attrs() {
		if attr.Key == name {
			return attr.Value, true
		}
	}
	return "", false
}

// AttrNames returns the names of the attributes in the order written.
func (e *Element) AttrNames() []string {
	var names []string
	for _, attr := range e.attrs() {
		names = append(names, attr.Key)
	}
	return names
}

// Parent returns the element that holds this one, or nil for a root.
func (e *Element) Parent() *Element {
	if e == nil {
		return nil
	}
	return e.parent
}

// Child returns the first child of that name, or nil.
func (e *Element) Child(name string) *Element {
	for _, child := range e.all() {
		if child.Name() == name {
			return child
		}
	}
	return nil
}

// Children returns the children of that name in order. An empty name means all.
func (e *Element) Children(name string) []*Element {
	if name == "" {
		return slices.Clone(e.all())
	}
	var found []*Element
	for _, child := range e.all() {
		if child.Name() == name {
			found = append(found, child)
		}
	}
	return found
}

// String returns the element as XML, with its comments and layout.
func (e *Element) String() string {
	if e == nil {
		return ""
	}
	return write(e.node)
}

// Equal reports whether two elements have the same names, attributes and text,
// whatever their layout, comments and lines.
func (e *Element) Equal(other *Element) bool {
	if e.Name() != other.Name() || len(e.attrs()) != len(other.attrs()) {
		return false
	}
	for _, attr := range e.attrs() {
		if value, ok := other.Attr(attr.Key); !ok || value != attr.Value {
			return false
		}
	}
	return slices.Equal(strings.Fields(e.Text()), strings.Fields(other.Text())) &&
		slices.EqualFunc(e.all(), other.all(), (*Element).Equal)
}

func (e *Element) all() []*Element {
	if e == nil {
		return nil
	}
	return e.children
}

func (e *Element) attrs() []etree.Attr {
	if e == nil {
		return nil
	}
	return e.node.Attr
}
