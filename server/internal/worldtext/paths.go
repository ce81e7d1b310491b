package worldtext

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/xmlfile"
)

// pathTags are the elements that may name a file, besides those that end in "_map".
var pathTags = strings.Fields("uri filename diffuse normal texture cubemap_uri color_range_image vertex fragment")

// rebase makes the paths in and below an element hold for a file at another place. With
// no place they become absolute.
func (w *writer) rebase(revision *xmlfile.Revision, element *xmlfile.Element, place string) {
	children := element.Children("")
	for _, child := range children {
		w.rebase(revision, child, place)
	}
	if len(children) > 0 || !mayBePath(element) {
		return
	}
	if path := w.pathFrom(element, place); path != element.Text() {
		start := element.Name()
		for _, name := range element.AttrNames() {
			start += " " + name + `="` + Escape(attr(element, name)) + `"`
		}
		revision.Replace(element, "<"+start+">"+Escape(path)+"</"+element.Name()+">")
	}
}

func mayBePath(element *xmlfile.Element) bool {
	name, text := element.Name(), element.Text()
	if text == "" || filepath.IsAbs(text) || strings.HasPrefix(text, "http") && strings.Contains(text, "://") {
		return false
	}
	if slices.Contains(pathTags, name) || strings.HasSuffix(name, "_map") {
		return true
	}
	// A plugin's own words are not known, but one that is the name of a file beside it is a path.
	for above := element.Parent(); above != nil; above = above.Parent() {
		if above.Name() == "plugin" {
			return !strings.HasSuffix(name, "name") && filepath.Ext(text) != "" && isFile(filepath.Join(filepath.Dir(element.Place().File), text))
		}
	}
	return false
}

// pathFrom returns what a file at place must write to name what an element names.
func (w *writer) pathFrom(element *xmlfile.Element, place string) string {
	uri, from := element.Text(), element.Place().File
	if place != "" && sameFile(filepath.Dir(from), filepath.Dir(place)) {
		return uri
	}
	find, isInclude := w.Loader.Finder.File, element.Parent().Name() == "include"
	if isInclude {
		find = w.Loader.Finder.Model
	}
	beside := absolute(filepath.Join(filepath.Dir(from), uri))
	found, err := find(uri, from)
	_, missing := os.Stat(beside)
	switch {
	case missing == nil && isInclude && sameFile(found, beside): // Gazebo does not seek an include beside its file.
		return filepath.ToSlash(beside)
	case missing == nil && !isInclude:
		return relative(beside, place)
	case err != nil || !exists(found):
		return uri
	}
	// It was found by a search, which may or may not have needed the old file's place.
	if again, err := find(uri, place); err == nil && sameFile(again, found) {
		return uri
	}
	return filepath.ToSlash(absolute(found))
}

// relative returns the way from a file's folder to a path, or the path if ".." could mislead.
func relative(path, file string) string {
	folder := absolute(filepath.Dir(file))
	if way, err := filepath.Rel(folder, path); err == nil && file != "" && sameFile(folder+string(filepath.Separator)+way, path) {
		path = way
	}
	return filepath.ToSlash(path)
}

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// brings reports whether an include names the file that an element is from.
func (w *writer) brings(include, element *xmlfile.Element) bool {
	found, err := w.Loader.Finder.Model(include.Child("uri").Text(), include.Place().File)
	file := element.Place().File
	return err == nil && (found == file || sameFile(found, file) || strings.HasPrefix(absolute(file), absolute(found)+string(filepath.Separator)))
}

func attr(element *xmlfile.Element, name string) string {
	value, _ := element.Attr(name)
	return value
}

func isMerge(include *xmlfile.Element) bool {
	return include.Name() == "include" && xmlfile.NewReader(include).BoolAttr("merge", false)
}

// put gives an element a child, in place of any of the same name.
func put(revision *xmlfile.Revision, parent *xmlfile.Element, text string) {
	if old := parent.Child(tagOf(text)); old != nil {
		revision.Replace(old, text)
	} else {
		revision.Append(parent, text)
	}
}

// drop takes an element's children of a name away.
func drop(revision *xmlfile.Revision, parent *xmlfile.Element, name string) {
	for _, child := range parent.Children(name) {
		revision.Replace(child, "")
	}
}
