package xmlfile

import (
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/problem"
)

// Reader reads the children of an element as typed values, such as a plugin's
// parameters. A child that is missing or empty gives the fallback. One that is
// malformed gives the fallback too, and adds an error to [Reader.Problems], so
// that a caller can read everything and check once.
//
// The methods that read one value take the empty name to mean the element's own text.
type Reader struct {
	element  *Element
	entity   string
	problems *problem.List
	asked    []request
	// opened holds the readers made for the element's children, by position.
	opened []*Reader
}

// request is a name that was asked for, and the most that was taken of its children.
type request struct {
	name  string
	taken extent
}

type extent uint8

const (
	takenNone extent = iota
	takenFirst
	takenAll
)

// NewReader returns a reader of an element, which may be nil.
func NewReader(element *Element) *Reader {
	return &Reader{element: element, problems: new(problem.List)}
}

// About names the entity in the problems of r, and of the readers that it makes
// from now on. It returns r.
func (r *Reader) About(entity string) *Reader {
	r.entity = entity
	return r
}

// Element returns the element being read, or nil if it is missing.
func (r *Reader) Element() *Element { return r.element }

// Has reports whether there is a child of that name.
func (r *Reader) Has(name string) bool {
	if name == "" {
		return r.element != nil
	}
	r.ask(name, takenNone)
	return r.element.Child(name) != nil
}

// Skip marks children as read, so that [Reader.Unread] leaves them out.
func (r *Reader) Skip(names ...string) {
	for _, name := range names {
		r.ask(name, takenAll)
	}
}

func (r *Reader) ask(name string, taken extent) {
	if earlier := r.requestFor(name); earlier != nil {
		earlier.taken = max(earlier.taken, taken)
	} else if r.element != nil {
		r.asked = append(r.asked, request{name, taken})
	}
}

func (r *Reader) requestFor(name string) *request {
	for i := range r.asked {
		if r.asked[i].name == name {
			return &r.asked[i]
		}
	}
	return nil
}

func (r *Reader) askedNames() []string {
	names := make([]string, len(r.asked))
	for i, asked := range r.asked {
		names[i] = asked.name
	}
	return names
}

// Child returns a reader of the first child of that name, which shares r's
// problems. If there is no such child, the reader gives only fallbacks.
func (r *Reader) Child(name string) *Reader {
	r.ask(name, takenFirst)
	for i, child := range r.element.all() {
		if child.Name() == name {
			return r.open(i)
		}
	}
	return &Reader{entity: r.entity, problems: r.problems}
}

// Children returns a reader of each child of that name. An empty name means all.
func (r *Reader) Children(name string) []*Reader {
	r.Skip(name)
	var readers []*Reader
	for i, child := range r.element.all() {
		if name == "" || child.Name() == name {
			readers = append(readers, r.open(i))
		}
	}
	return readers
}

// Attr returns a reader whose own text is that of an attribute, so that
// r.Attr("xyz").Vec3("", fallback) reads it. It shares r's problems.
func (r *Reader) Attr(name string) *Reader {
	reader := &Reader{entity: r.entity, problems: r.problems}
	if text, ok := r.element.Attr(name); ok {
		reader.element = (&Draft{Name: r.element.Name() + " " + name, Text: text, Place: r.element.Place()}).Element()
	}
	return reader
}

func (r *Reader) open(i int) *Reader {
	if r.opened == nil {
		r.opened = make([]*Reader, len(r.element.children))
	}
	if r.opened[i] == nil {
		r.opened[i] = &Reader{element: r.element.children[i], entity: r.entity, problems: r.problems}
	}
	return r.opened[i]
}

func (r *Reader) find(name string) *Element {
	if name == "" {
		return r.element
	}
	r.ask(name, takenFirst)
	return r.element.Child(name)
}

// Place returns where the first child of that name is, or else where the element is.
func (r *Reader) Place(name string) problem.Place {
	if child := r.element.Child(name); child != nil {
		return child.Place()
	}
	return r.element.Place()
}

// Report adds a problem that the caller has found, such as a value out of range.
func (r *Reader) Report(p problem.Problem) {
	if p.Entity == "" {
		p.Entity = r.entity
	}
	r.problems.Add(p)
}

// Problems returns what has been found by r and the readers related to it.
func (r *Reader) Problems() problem.List { return slices.Clone(*r.problems) }

// Unread returns a warning for each element that nobody asked for, in r's element
// and in those opened from it, and for each repeat of one that was read as a single
// value. Gazebo's own "gz:" elements need not be asked for.
func (r *Reader) Unread() problem.List {
	var warnings problem.List
	for i, child := range r.element.all() {
		switch asked := r.requestFor(child.Name()); {
		case r.opened != nil && r.opened[i] != nil:
			warnings.Add(r.opened[i].Unread()...)
		case asked != nil && asked.taken == takenFirst && child != r.element.Child(child.Name()):
			warnings.Add(repeated(child).About(r.entity))
		case asked == nil && !strings.HasPrefix(child.Name(), "gz:"):
			warnings.Add(Unknown(child, r.askedNames()).About(r.entity))
		}
	}
	return warnings
}

func repeated(child *Element) problem.Problem {
	return child.Place().Warningf("<%s> is given again, and only the first counts", child.Name())
}
