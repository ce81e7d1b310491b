// Package resource finds the files that worlds and models name, by Gazebo's
// search paths and on Fuel. It downloads only after [Finder.WithFuel].
package resource

import (
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/pergola-sim/pergola/server/internal/anycase"
)

const resourcePath = "GZ_SIM_RESOURCE_PATH"

// Finder turns names and URIs into paths. Goroutines may share it.
type Finder struct {
	getenv func(string) string
	remote remote
}

// NewFinder returns a finder that takes its search paths from getenv, such as
// [os.Getenv].
func NewFinder(getenv func(string) string) *Finder {
	return &Finder{getenv: getenv, remote: newRemote(getenv)}
}

// World finds the file that a user asks to open: as given, then under
// GZ_SIM_RESOURCE_PATH. A Fuel URL is sought in the cache.
//
// Here and in the other searches, the error for what is not found matches
// [fs.ErrNotExist] and lists the places tried.
func (f *Finder) World(name string) (string, error) {
	if isURL(name) {
		return f.cached(name)
	}
	exists := func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && (!info.IsDir() || Manifest(path) != "")
	}
	return search(name, exists, places(name, workingDirectory, f.variable(resourcePath)))
}

// Model finds the target of an <include> in the file from: an SDF file, or a
// folder with a [Manifest]. It tries GZ_SIM_RESOURCE_PATH, SDF_PATH, the working
// directory, and then the folders near that file. A few well-known models that
// cannot be had give the path of a [Finder.StandIn].
func (f *Finder) Model(uri, from string) (string, error) {
	path, err := f.model(uri, from)
	if err != nil {
		return f.orStandIn(uri, err)
	}
	return path, nil
}

func (f *Finder) model(uri, from string) (string, error) {
	if isURL(uri) {
		return f.cached(uri)
	}
	isModel := func(path string) bool { return isFile(path) || Manifest(path) != "" }
	path, err := search(uri, isModel, f.ModelPlaces(uri, from))
	if slashed := strings.ReplaceAll(uri, `\`, "/"); err != nil && slashed != uri {
		return f.model(slashed, from)
	}
	return path, err
}

// File finds a file, such as a mesh, that the file from names. It tries that
// file's folder if the URI has no scheme, then the working directory,
// GZ_FILE_PATH, GZ_SIM_RESOURCE_PATH, and the folders near that file. If that
// fails, it forgives backslashes, "%20" and the wrong letter case.
func (f *Finder) File(uri, from string) (string, error) {
	if isURL(uri) {
		return f.cached(uri)
	}
	path, err := search(uri, isFile, f.FilePlaces(uri, from))
	if err != nil {
		if forgiven := f.forgive(uri, from); forgiven != "" {
			return forgiven, nil
		}
	}
	return path, err
}

// forgive finds a file whose URI was written on Windows or macOS, or returns "".
func (f *Finder) forgive(uri, from string) string {
	spellings := []string{strings.ReplaceAll(uri, `\`, "/")}
	if unescaped, err := url.PathUnescape(spellings[0]); err == nil && unescaped != spellings[0] {
		spellings = append(spellings, unescaped)
	}
	for _, spelling := range spellings {
		for _, place := range f.FilePlaces(spelling, from) {
			full := absolute(place.Path)
			root := filepath.VolumeName(full) + string(filepath.Separator)
			if path := anycase.Find(root, strings.Split(strings.TrimPrefix(full, root), string(filepath.Separator))); isFile(path) {
				return path
			}
		}
	}
	return ""
}

// Manifest returns the path of a model folder's model.config, or of the older
// manifest.xml. It is empty if the folder has neither.
func Manifest(folder string) string {
	for _, name := range []string{"model.config", "manifest.xml", "model.CONFIG", "MODEL.CONFIG", "Model.config"} {
		if path := filepath.Join(folder, name); isFile(path) {
			return path
		}
	}
	return ""
}

// isFile leaves out pipes and devices, on which a read could wait for ever.
func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

type notFoundError string

func (e notFoundError) Error() string { return string(e) }
func (notFoundError) Unwrap() error   { return fs.ErrNotExist }
