package sdf

import (
	"maps"
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// maxUnknowns keeps a file of some other kind from giving a warning for each of its lines.
const maxUnknowns = 1000

// checkVocabulary reports whatever below an element will be ignored. It returns the
// element's size, in elements and their like in text.
func (l *loading) checkVocabulary(element *xmlfile.Element, v version) int {
	const bytesPerElement = 32
	children := element.Children("")
	size := 1 + len(children) + len(element.Text())/bytesPerElement
	l.checkAttributes(element, v)
	known, checked := vocabulary[element.Name()]
	if !checked && len(children) > 0 {
		known, checked = vocabulary[element.Parent().Name()+"/"+element.Name()]
	}
	if !checked {
		return size
	}
	seen := make([]bool, len(known))
	for _, child := range children {
		index := slices.Index(known, child.Name())
		switch path := element.Name() + "/" + child.Name(); {
		case slices.Contains(lacking, path):
			l.reportAbout(child, child.Place().Warningf("<%s> is not loaded: Pergola does not have it", child.Name()))
		case slices.Contains(inert, path):
			l.reportAbout(child, child.Place().Notef("<%s> in <%s> is ignored, as in Gazebo", child.Name(), element.Name()))
		case index < 0 && element.Name() == "sensor" && (attr(element, "type") == "custom" || attr(element, "type") == child.Name()):
			// These are the settings of a plugin's type.
		case index < 0:
			l.checkUnknown(child, known, v)
		case seen[index] && !slices.Contains(repeatable, child.Name()):
			l.reportAbout(child, child.Place().Notef("a second <%s> in <%s> is ignored, as in Gazebo", child.Name(), element.Name()))
		default:
			seen[index] = true
			size += l.checkVocabulary(child, v) - 1
		}
	}
	return size
}

// checkUnknown warns of an element that looks like a mistake. Any other is the
// file's own business, and gets at most a note.
func (l *loading) checkUnknown(element *xmlfile.Element, known []string, v version) {
	name, parent := element.Name(), element.Parent().Name()
	if old, ok := retired[parent+"/"+name]; ok {
		if v >= old.since {
			l.reportAbout(element, element.Place().Warningf("<%s> in <%s> is ignored since SDF %v", name, parent, old.since).
				Advise("%s", old.advice))
		}
		return
	}
	if name == "frame" && v < frameSemantics { // it was allowed almost anywhere, and meant nothing
		return
	}
	if l.unknowns > maxUnknowns {
		return
	}
	unknown := xmlfile.Unknown(element, known)
	if unknown.Advice == "" {
		if strings.Contains(name, ":") {
			return
		}
		if homes := homesOf(name); len(homes) > 0 {
			unknown = unknown.Advise("it belongs in <%s>", strings.Join(homes, "> or <"))
		} else {
			unknown.Severity = problem.Note
		}
	}
	if l.unknowns++; l.unknowns > maxUnknowns {
		unknown = element.Place().Warningf("more than %d elements are not known and are ignored; the rest are not listed", maxUnknowns)
	}
	l.reportAbout(element, unknown)
}

// homesOf returns the elements that may hold an element of that name.
func homesOf(name string) []string {
	var homes []string
	for _, key := range slices.Sorted(maps.Keys(vocabulary)) {
		if key != "sdf" && slices.Contains(vocabulary[key], name) {
			homes = append(homes, strings.ReplaceAll(key, "/", "><"))
		}
	}
	return homes
}

func (l *loading) checkAttributes(element *xmlfile.Element, v version) {
	known, checked := attributes[element.Name()]
	if !checked {
		return
	}
	for _, name := range element.AttrNames() {
		oldFrame := name == "frame" && element.Name() == "pose"
		if slices.Contains(known, name) || strings.Contains(name, ":") || attr(element, name) == "" || oldFrame && v < frameSemantics {
			continue
		}
		unknown := element.Place().Warningf("the attribute %s is not known in <%s> and is ignored", name, element.Name())
		if nearest, ok := xmlfile.Nearest(name, known); ok {
			unknown = unknown.Advise("did you mean %s?", nearest)
		} else if oldFrame {
			unknown = unknown.Advise("since SDF %v it is called relative_to", frameSemantics)
		}
		l.reportAbout(element, unknown)
	}
}

// reportAbout adds a problem about the entity that holds an element, as its file names it.
func (l *loading) reportAbout(element *xmlfile.Element, p problem.Problem) {
	var names []string
	for ; element != nil; element = element.Parent() {
		if name := attr(element, "name"); name != "" && (element.Name() != "world" || len(names) == 0) {
			names = append(names, name)
		}
	}
	slices.Reverse(names)
	l.problems.Add(p.About(strings.Join(names, separator)))
}
