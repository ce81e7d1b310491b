// Package serverconfig finds and reads server.config, the list of systems that
// worlds get in addition to their own.
package serverconfig

import (
	"cmp"
	"strings"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Entry is a plugin and the entity that it is for.
type Entry struct {
	EntityName, EntityType string
	Plugin                 sdf.Plugin
}

// File is a server.config as read.
type File struct {
	Path    string
	Entries []Entry
}

var requiredAttributes = [...]string{"entity_name", "entity_type", "filename", "name"}

// parse returns the usable entries, and a problem for everything else.
func parse(document *xmlfile.Document) (entries []Entry, problems problem.List) {
	for _, root := range document.Roots() {
		for _, list := range expect(root, "plugins", &problems) {
			for _, element := range expect(list, "plugin", &problems) {
				if entry, ok := parseEntry(element, &problems); ok {
					entries = append(entries, entry)
				}
			}
		}
	}
	return entries, problems
}

// expect returns the children with a name, and warns of any other.
func expect(parent *xmlfile.Element, name string, problems *problem.List) []*xmlfile.Element {
	for _, child := range parent.Children("") {
		if child.Name() != name {
			advice := cmp.Or(xmlfile.Unknown(child, []string{name}).Advice, "the layout is <server_config><plugins><plugin .../></plugins></server_config>")
			problems.Add(child.Place().Warningf("<%s> is ignored: <%s> holds only <%s>", child.Name(), parent.Name(), name).Advise("%s", advice))
		}
	}
	return parent.Children(name)
}

func parseEntry(element *xmlfile.Element, problems *problem.List) (Entry, bool) {
	var values [len(requiredAttributes)]string
	for i, attribute := range requiredAttributes {
		value, ok := element.Attr(attribute)
		if !ok {
			problems.Add(element.Place().Errorf("<plugin> is skipped: it has no %s attribute", attribute).
				Advise(`each needs entity_name, entity_type, filename and name; for the world, write entity_name="*" entity_type="world"`))
			return Entry{}, false
		}
		values[i] = strings.TrimSpace(value)
	}
	return Entry{values[0], strings.ToLower(values[1]), sdf.Plugin{Filename: values[2], Name: values[3], Element: element}}, true
}
