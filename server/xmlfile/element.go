// Package xmlfile reads XML as people write it, and remembers the file and line
// of every element.
package xmlfile

import "github.com/pergola-sim/pergola/server/problem"

// Element is an XML element. Its methods treat nil as an empty element.
type Element struct {
	place problem.Place
}

// Place returns where the element's start tag is.
func (e *Element) Place() problem.Place {
	if e == nil {
		return problem.Place{}
	}
	return e.place
}
