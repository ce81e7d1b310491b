package sdf

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/xmlfile"
)

// A few small files that include one another many times would fill the memory.
// Work is counted in elements.
const (
	maxWork         = 5_000_000
	workPerInclude  = 50
	maxIncludeDepth = 64
)

// target is a URI and the folder from which it is sought.
type target struct{ uri, folder string }

type lookup struct {
	file *source
	err  error
}

func (l *loading) declareInclude(holder *frame, include *xmlfile.Reader) {
	include.About(holder.qualify(include.String("name", "")))
	file := l.openInclude(include)
	if file == nil {
		holder.scope.failed = true
		return
	}
	l.including = append(l.including, file)
	defer func() { l.including = l.including[:len(l.including)-1] }()

	switch content := l.content(file); {
	case content == nil:
		holder.scope.failed = true
	case content.Name() == "model":
		l.includeModel(holder, include, l.newReader(l.customize(include, content, file.version)), file.version)
	case content.Name() == "light":
		includeLight(holder, include, l.newReader(l.customize(include, content, file.version)), file.version)
	case content.Name() == "actor":
		l.includeActor(holder, include, l.newReader(l.customize(include, content, file.version)), file.version)
	default:
		holder.scope.failed = true
		include.Report(include.Place("uri").Errorf("<include> needs a file with a <model>, <light> or <actor>, but %s has <%s>",
			file.path, content.Name()))
	}
}

// openInclude returns the file that an include names, or nil if it has reported a fault.
func (l *loading) openInclude(include *xmlfile.Reader) *source {
	place, uri := include.Place("uri"), include.String("uri", "")
	if uri == "" {
		include.Report(place.Errorf("<include> needs a <uri>"))
		return nil
	}
	if l.tooLarge {
		return nil
	}
	found := l.lookUp(uri, place.File)
	switch {
	case found.err != nil:
		include.Report(place.Errorf("<uri> of <include>: %v", found.err))
	case found.file == nil:
		include.Report(place.Errorf("<include> cannot use %q, which has errors", uri))
	case slices.Contains(l.including, found.file):
		include.Report(place.Errorf("<include> makes a cycle: %s", includeChain(l.including, found.file)))
	case len(l.including) > maxIncludeDepth:
		include.Report(place.Errorf("<include> is nested more than %d files deep", maxIncludeDepth))
	default:
		if l.work += found.file.size + workPerInclude; l.work <= maxWork {
			l.warnOfStandIn(found.file.path, place)
			return found.file
		}
		l.tooLarge = true
		include.Report(place.Errorf("<include> takes the world past the limit of %d elements", maxWork).
			Advise("look for files that include one another many times over"))
	}
	return nil
}

func (l *loading) lookUp(uri, from string) lookup {
	key := target{uri, filepath.Dir(from)}
	found, known := l.targets[key]
	if !known {
		var path string
		if path, found.err = l.finder.Model(uri, from); found.err == nil {
			found.file = l.open(path)
		}
		l.targets[key] = found
	}
	return found
}

func includeChain(including []*source, repeated *source) string {
	var paths []string
	for _, file := range including[slices.Index(including, repeated):] {
		paths = append(paths, file.path)
	}
	return strings.Join(append(paths, repeated.path), " -> ")
}

// includedName returns the include's <name>, or else the name that its file gives.
func includedName(include, r *xmlfile.Reader, v version) string {
	name := include.String("name", "")
	if name == "" {
		return readName(r, v)
	}
	checkName(include.Child("name"), name, v)
	return name
}

func (l *loading) includeModel(holder *frame, include, r *xmlfile.Reader, v version) {
	model := holder.newMember(modelKind, includedName(include, r, v), r)
	model.include, model.version = include.About(model.entity), v
	if include.String("placement_frame", "") != "" && !include.Has("pose") {
		include.Report(include.Place("placement_frame").Errorf("<placement_frame> needs a <pose> beside it in <include>"))
	}
	static := include.Bool("static", r.Bool("static", false)) || model.isActor()
	model.scope.merged = include.BoolAttr("merge", false)
	model.scope.static = holder.scope.static || static && !model.scope.merged
	if model.scope.merged {
		if static && !holder.scope.static && holder.kind == modelKind {
			include.Report(model.place().Notef("<static> of a merged model is ignored, as in Gazebo"))
		}
		model.name, model.entity = "_merged__"+model.name+modelFrame, holder.entity
	}
	l.declareMembers(model)
	model.scope.plugins = append(model.scope.plugins, readPlugins(include)...)
	holder.add(model)
	if model.scope.merged {
		merge(holder, model)
	}
}

func merge(holder, model *frame) {
	for _, member := range model.scope.members {
		if member.kind == linkKind && holder.kind == worldKind {
			model.include.Report(model.place().Errorf(`<include merge="true"> cannot bring the <link> %q into a world`, member.name).
				Advise("remove merge, or put the <include> in a <model>"))
			continue
		}
		holder.add(member)
	}
	holder.scope.plugins = append(holder.scope.plugins, model.scope.plugins...)
	holder.scope.failed = holder.scope.failed || model.scope.failed
}

func (l *loading) includeActor(holder *frame, include, r *xmlfile.Reader, v version) {
	if holder.kind != worldKind || include.BoolAttr("merge", false) {
		include.Report(include.Element().Place().Errorf("the <include> of an <actor> must be in a <world>, and cannot be merged"))
		return
	}
	l.includeModel(holder, include, r, v)
}

func includeLight(holder *frame, include, r *xmlfile.Reader, v version) {
	place := include.Element().Place()
	switch {
	case include.BoolAttr("merge", false):
		include.Report(place.Errorf(`<include merge="true"> needs a <model>, found a <light>`))
	case holder.kind != worldKind:
		include.Report(place.Warningf("the <light> of this <include> is not loaded: it must be in a <world> or a <link>"))
	default:
		light := lightSource{name: includedName(include, r, v), r: r, include: include, placer: r, version: v}
		if include.Has("pose") {
			light.placer, light.version = include, holder.version
		}
		holder.scope.lights = append(holder.scope.lights, light)
	}
}
