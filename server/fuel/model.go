package fuel

import (
	"bytes"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/charset"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

var (
	// modelURI matches an element's text "model://ANY/PATH", or else a part of the file that must be left alone.
	modelURI = regexp.MustCompile(`(?s)<!--.*?-->|<include[\s>].*?</include>|<plugin\b[^>]*[^/]>.*?</plugin>|>\s*model://[^/<]+/+([^<]*[^<\s])\s*<`)
	// metadataDependency matches a dependency in metadata.pbtxt.
	metadataDependency = regexp.MustCompile(`(?m)^[^#\n]*\bdependencies\s*:?\s*[{<]\s*uri\s*:\s*["']([^"']+)["']`)
)

// pointURIsAt makes the model:// URIs of a model's own files into URLs of its
// version, as Gazebo does: no search path leads to a folder called "3".
// A URI of a file that the model lacks means another model, and is left.
func pointURIsAt(u URL, folder string) error {
	for _, path := range slices.Concat(filesIn(folder, ".sdf"), filesIn(folder, ".world")) {
		content, err := readText(path, maxTextBytes)
		if err != nil {
			return err
		}
		if text, converted := charset.Decode(content); converted && !bytes.Contains(content, []byte("model://")) && strings.Contains(text, "model://") {
			content = []byte(text) // It was UTF-16.
		}
		content = modelURI.ReplaceAllFunc(content, func(match []byte) []byte {
			file := u
			file.File = strings.TrimRight(html.UnescapeString(string(modelURI.FindSubmatch(match)[1])), "/")
			if file.File == "" || file.check() != nil || within(folder, file) == "" {
				return match
			}
			return []byte(">" + html.EscapeString(file.String()) + "<")
		})
		if err := os.WriteFile(path, content, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// dependencies returns the URIs that a model says it needs, in metadata.pbtxt or else in model.config.
func dependencies(folder string) []string {
	var uris []string
	if metadata, err := readText(filepath.Join(folder, "metadata.pbtxt"), maxTextBytes); err == nil {
		for _, match := range metadataDependency.FindAllSubmatch(metadata, -1) {
			uris = append(uris, string(match[1]))
		}
		return uris
	}
	for _, depend := range manifest(folder).Children("depend") {
		for _, model := range depend.Children("model") {
			uris = append(uris, model.Child("uri").Text())
		}
	}
	return uris
}

// maxTextBytes bounds a file of an archive, which may unpack to more than memory holds.
const maxTextBytes = 128 << 20

func readText(path string, limit int64) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > limit {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", filepath.Base(path), limit>>20)
	}
	return os.ReadFile(path)
}

// manifest returns the root of a folder's model.config, or nil. Whoever loads the model reports its faults.
func manifest(folder string) *xmlfile.Element {
	document, err := xmlfile.Read(filepath.Join(folder, manifestName))
	if err != nil {
		return nil
	}
	return document.Roots()[0]
}
