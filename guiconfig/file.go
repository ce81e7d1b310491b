package guiconfig

import (
	"slices"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// file is what one gui.config holds.
type file struct {
	window     Window
	plugins    []*Plugin
	quickStart bool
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
	quickStart := true
	for _, root := range document.Roots() {
		switch name := root.Name(); {
		case name == "plugin":
			plugins = append(plugins, root)
		case name == "window" && window == nil:
			window = root
		case name == "window":
			problems.Add(root.Place().Warningf("only the first <window> is used"))
		case name == "dialog":
			if dialog := xmlfile.NewReader(root); isQuickStart(root.Draft()) {
				quickStart = dialog.BoolAttr("show_again", true)
				problems.Add(dialog.Problems()...)
			}
		default:
			problems.Add(xmlfile.Unknown(root, []string{"window", "plugin", "dialog"}))
		}
	}
	if window == nil && len(plugins) == 0 {
		return nil, problem.List{document.Roots()[0].Place().Errorf("the file has no <window> and no <plugin>").
			Advise("in a gui.config they stand at the top level, with no element round them")}
	}
	r := xmlfile.NewReader(window)
	f := &file{window: readWindow(r), quickStart: quickStart}
	var found problem.List
	f.plugins, found = readPlugins(plugins)
	return f, slices.Concat(problems, r.Problems(), r.Unread(), found)
}
