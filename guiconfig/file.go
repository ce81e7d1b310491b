package guiconfig

import (
	"slices"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// file is what one gui.config holds.
type file struct {
	window  Window
	plugins []*Plugin
}

// readFile returns nil if the file is missing, is not XML or has nothing to go on.
// If only some values are wrong, it returns the rest.
func readFile(path string) (*file, problem.List) {
	document, err := xmlfile.Read(path)
	if err != nil {
		return nil, problem.From(err, problem.Place{File: path})
	}
	return readDocument(document)
}

func readDocument(document *xmlfile.Document) (*file, problem.List) {
	var problems problem.List
	var window *xmlfile.Element
	var plugins []*xmlfile.Element
	for _, root := range document.Roots() {
		switch name := root.Name(); {
		case name == "plugin":
			plugins = append(plugins, root)
		case name == "window" && window == nil:
			window = root
		case name == "window":
			problems.Add(root.Place().Warningf("only the first <window> is used"))
		case name == "dialog": // It belongs to Gazebo's quick-start dialog.
		default:
			problems.Add(xmlfile.Unknown(root, []string{"window", "plugin", "dialog"}))
		}
	}
	if window == nil && len(plugins) == 0 {
		return nil, problem.List{document.Roots()[0].Place().Errorf("the file has no <window> and no <plugin>").
			Advise("in a gui.config they stand at the top level, with no element round them")}
	}
	r := xmlfile.NewReader(window)
	f := &file{window: readWindow(r)}
	var found problem.List
	f.plugins, found = readPlugins(plugins)
	return f, slices.Concat(problems, r.Problems(), r.Unread(), found)
}
