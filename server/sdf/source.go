package sdf

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/resource"
	"github.com/pergola-sim/pergola/server/urdf"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// version is an SDF version as 100·major + minor, so that 1.10 is above 1.9.
type version int

// The versions at which the meaning of a file changed.
const (
	oldestVersion     version = 104
	jointFrameAxes    version = 105 // before, an axis is in the model's frame
	gravityInWorld    version = 106 // before, <gravity> is in <physics>
	frameSemantics    version = 107 // relative_to, expressed_in and unique names
	reservedSeparator version = 108 // before, a name may hold "::"
	newestVersion     version = 112
)

func parseVersion(text string) (version, bool) {
	majorText, minorText, _ := strings.Cut(strings.TrimSpace(text), ".")
	major, majorErr := strconv.ParseUint(majorText, 10, 8)
	minor, minorErr := strconv.ParseUint(minorText, 10, 6)
	return version(100*major + minor), majorErr == nil && minorErr == nil
}

func (v version) String() string { return fmt.Sprintf("%d.%d", v/100, v%100) }

// source is a file, parsed and checked once however often it is included.
type source struct {
	path    string
	root    *xmlfile.Element
	version version
	// size measures the work of expanding the file once.
	size int
}

// open reads a file or a model folder. It returns nil if it has reported a fault.
func (l *loading) open(path string) *source {
	key := realPath(path)
	file, known := l.sources[key]
	if known {
		return file
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		file = l.openFolder(path)
	} else {
		xml, err := l.readXML(path)
		file = l.newSource(path, xml, err)
	}
	l.sources[key] = file
	return file
}

func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	return path
}

func (l *loading) openFolder(folder string) *source {
	manifest := resource.Manifest(folder)
	name, err := ModelFile(folder)
	if err != nil {
		l.files = append(l.files, manifest)
		l.problems.Add(problem.From(err, problem.Place{File: manifest})...)
		return nil
	}
	file := l.open(name)
	l.files = append(l.files, manifest)
	return file
}

func (l *loading) newSource(path string, xml *xmlfile.Document, err error) *source {
	l.files = append(l.files, path)
	if err != nil {
		l.problems.Add(problem.From(err, problem.Place{File: path})...)
		return nil
	}
	roots := xml.Roots()
	first := max(0, slices.IndexFunc(roots, func(root *xmlfile.Element) bool { return root.Name() == "sdf" || root.Name() == "robot" }))
	file := &source{path: path, root: roots[first]}
	for _, root := range slices.Delete(roots, first, first+1) {
		l.problems.Add(root.Place().Warningf("<%s> is outside the first <%s> and is ignored", root.Name(), file.root.Name()))
	}
	if err := refuseXacro(path, file.root); err != nil {
		l.problems.Add(problem.From(err, file.root.Place())...)
		return nil
	}
	if file.root.Name() == "robot" {
		converted, problems := urdf.Convert(file.root)
		if l.problems.Add(problems...); converted == nil {
			return nil
		}
		file.root = converted
	}
	if file.version, err = readVersion(file.root); err != nil {
		l.problems.Add(problem.From(err, file.root.Place())...)
		return nil
	}
	l.finder.Prefetch(urisIn(nil, file.root))
	file.size = l.checkVocabulary(file.root, file.version)
	return file
}

func readVersion(root *xmlfile.Element) (version, error) {
	if root.Name() != "sdf" {
		return 0, root.Place().Errorf("found <%s>, expected <sdf> or <robot>", root.Name()).
			Advise(`put a world or a model inside <sdf version="%v">`, newestVersion)
	}
	// Gazebo reads 1.3, which differs from 1.4 in nothing that Pergola uses.
	text := attr(root, "version")
	if v, ok := parseVersion(text); ok && oldestVersion-1 <= v && v <= newestVersion {
		return v, nil
	}
	return 0, root.Place().Errorf("<sdf> needs a version from %v to %v, found %q", oldestVersion, newestVersion, text)
}

// content returns the one element that a file is about, or nil if it has none.
func (l *loading) content(file *source) *xmlfile.Element {
	content := file.root.Child("world")
	for _, child := range file.root.Children("") {
		switch {
		case child == content || !slices.Contains(vocabulary["sdf"], child.Name()):
		case content == nil:
			content = child
		case content.Name() == "world":
			l.problems.Add(child.Place().Warningf("<%s> is not loaded: it is outside the file's first <world>", child.Name()))
		default:
			l.problems.Add(child.Place().Errorf("found <%s> after <%s>, expected only one in <sdf>", child.Name(), content.Name()).
				Advise("put them in a <world>"))
		}
	}
	if content == nil {
		l.problems.Add(file.root.Place().Errorf("<sdf> needs a <world>, <model> or <light>"))
	}
	return content
}

func attr(element *xmlfile.Element, name string) string {
	value, _ := element.Attr(name)
	return strings.TrimSpace(value)
}
