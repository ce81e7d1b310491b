package sdftext

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/resource"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/urdf"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Print returns a file as SDF, laid out as Gazebo prints it. The file must have passed
// [Check], which refuses includes that make a cycle or grow without bound.
func Print(finder *resource.Finder, path string, keepIncludes bool) (string, problem.List) {
	e := &expander{finder: finder}
	root, err := e.read(path)
	if err != nil {
		return "", problem.From(err, problem.Place{File: path})
	}
	if e.top = root.Place.File; !keepIncludes {
		e.expandBelow(root)
	}
	var text strings.Builder
	write(&text, root, "")

	// An old file may have names that the newest version forbids, and only its author can choose others.
	_, problems := sdf.Loader{Finder: finder}.Parse([]byte(text.String()), root.Place.File)
	for _, p := range excuseMedia(problems) {
		if p.Severity == problem.Error {
			e.problems.Add(problem.Place{}.Warningf("line %d of the printed text needs a change before it loads: %s", p.Place.Line, p.Message))
		}
	}
	return text.String(), e.problems
}

type expander struct {
	finder *resource.Finder
	// top is the file that is printed.
	top      string
	problems problem.List
}

// read returns the <sdf> element of a file or a model's folder, in the newest version.
func (e *expander) read(path string) (*xmlfile.Draft, error) {
	document, err := e.parse(path)
	if err != nil {
		return nil, err
	}
	roots := document.Roots()
	root := roots[max(0, slices.IndexFunc(roots, func(r *xmlfile.Element) bool { return r.Name() == "sdf" || r.Name() == "robot" }))]
	if root.Name() == "robot" {
		converted, problems := urdf.Convert(root)
		if converted == nil {
			return nil, problems.Err()
		}
		root = converted
	}
	draft := root.Draft()
	upgrade(draft)
	return draft, nil
}

func (e *expander) parse(path string) (*xmlfile.Document, error) {
	if content, _, isStandIn := e.finder.StandIn(path); isStandIn {
		return xmlfile.Parse(content, path)
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return xmlfile.Read(path)
	}
	file, err := sdf.ModelFile(path)
	if err != nil {
		return nil, err
	}
	return xmlfile.Read(file)
}

func (e *expander) expandBelow(holder *xmlfile.Draft) {
	for i, element := range holder.Children {
		switch element.Name {
		case "include":
			holder.Children[i] = e.expand(element)
		case "world", "model":
			e.expandBelow(element)
		}
	}
}

// expand returns what an include stands for, or else the include.
func (e *expander) expand(include *xmlfile.Draft) *xmlfile.Draft {
	isMerge := xmlfile.NewReader(include.Element()).BoolAttr("merge", false)
	if isMerge || child(include, "experimental:params") != nil {
		e.problems.Add(include.Place.Warningf("this <include> is printed as it is, since it is merged or has <experimental:params>"))
		return include
	}
	content, err := e.included(include)
	if err != nil {
		e.problems.Add(problem.From(err, include.Place)...)
		return include
	}
	e.expandBelow(content)
	e.anchorPaths(content)
	for _, setting := range include.Children {
		switch {
		case setting.Name == "name" && setting.Text != "":
			content.SetAttr("name", setting.Text)
		case setting.Name == "placement_frame":
			content.SetAttr("placement_frame", setting.Text)
		case setting.Name == "plugin":
			content.Children = append(content.Children, setting)
		case setting.Name == "pose", setting.Name == "static" && content.Name == "model":
			*content.Ensure(setting.Name, setting.Place) = *setting
		}
	}
	return content
}

func (e *expander) included(include *xmlfile.Draft) (*xmlfile.Draft, error) {
	path, err := e.finder.Model(include.Ensure("uri", include.Place).Text, include.Place.File)
	if err != nil {
		return nil, err
	}
	root, err := e.read(path)
	if err != nil {
		return nil, err
	}
	if content := cmp.Or(child(root, "model"), child(root, "light"), child(root, "actor")); content != nil {
		return content, nil
	}
	return nil, fmt.Errorf("%s has no <model>, <light> or <actor>", path)
}

var (
	textEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	attrEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", "'", "&apos;")
)

// write uses single quotes and two spaces, which scripts that edit Gazebo's output rely on.
func write(out *strings.Builder, element *xmlfile.Draft, indent string) {
	out.WriteString(indent + "<" + element.Name)
	for _, a := range element.Attrs {
		fmt.Fprintf(out, " %s='%s'", a.Name, attrEscaper.Replace(a.Value))
	}
	if element.Text == "" && len(element.Children) == 0 {
		out.WriteString("/>\n")
		return
	}
	out.WriteString(">" + textEscaper.Replace(element.Text))
	if len(element.Children) > 0 {
		out.WriteString("\n")
		for _, below := range element.Children {
			write(out, below, indent+"  ")
		}
		out.WriteString(indent)
	}
	out.WriteString("</" + element.Name + ">\n")
}
