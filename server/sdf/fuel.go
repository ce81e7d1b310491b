package sdf

import (
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// readXML reads a file, or the built-in stand-in that the finder gave in place of one.
func (l *loading) readXML(path string) (*xmlfile.Document, error) {
	if content, _, ok := l.finder.StandIn(path); ok {
		return xmlfile.Parse(content, path)
	}
	return xmlfile.Read(path)
}

// warnOfStandIn says at place, if path is a stand-in, that it is one and why.
func (l *loading) warnOfStandIn(path string, place problem.Place) {
	if _, warning, ok := l.finder.StandIn(path); ok {
		l.problems.Add(place.Warningf("%s", warning))
	}
}

// urisIn appends the URIs below an element, so that those on Fuel can be
// downloaded side by side before they are needed one by one.
func urisIn(uris []string, element *xmlfile.Element) []string {
	for _, child := range element.Children("") {
		switch child.Name() {
		case "uri", "filename":
			uris = append(uris, child.Text())
		case "plugin": // Its parameters are its own affair.
		default:
			uris = urisIn(uris, child)
		}
	}
	return uris
}
