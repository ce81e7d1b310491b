package sdftext

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/pergola-sim/pergola/server/mesh"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// anchorPaths makes absolute each path and URI that leads to its file only from the included one.
func (e *expander) anchorPaths(holder *xmlfile.Draft) {
	for _, element := range holder.Children {
		e.anchorPaths(element)
		if !namesLocalFile(holder, element) {
			continue
		}
		uri, from := element.Text, element.Place.File
		path := e.locate(holder, uri, from)
		isBeside := path == filepath.Join(filepath.Dir(from), uri)
		if path == "" || !isBeside && absolute(path) == absolute(e.locate(holder, uri, e.top)) {
			continue
		}
		element.Text = filepath.ToSlash(absolute(path))
	}
}

func namesLocalFile(holder, element *xmlfile.Draft) bool {
	for _, elsewhere := range []string{"http://", "https://", mesh.MemoryScheme} {
		if strings.HasPrefix(element.Text, elsewhere) {
			return false
		}
	}
	namesFile := element.Name == "uri" || element.Name == "filename" || strings.HasSuffix(element.Name, "_map") ||
		holder.Name == "texture" && (element.Name == "diffuse" || element.Name == "normal")
	return namesFile && element.Text != "" && !filepath.IsAbs(element.Text)
}

// locate returns what the loader would take for a URI in the file from, or "".
func (e *expander) locate(holder *xmlfile.Draft, uri, from string) string {
	find := e.finder.File
	if holder.Name == "include" {
		find = e.finder.Model
	}
	if path, err := find(uri, from); err == nil {
		return path
	}
	// A material script's URI may lead to a folder.
	for _, place := range e.finder.FilePlaces(strings.ReplaceAll(uri, `\`, "/"), from) {
		if _, err := os.Stat(place.Path); err == nil {
			return place.Path
		}
	}
	return ""
}

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil && path != "" {
		return full
	}
	return path
}
