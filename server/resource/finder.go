// Package resource finds the files that worlds and models name, by Gazebo's
// search paths and on Fuel. It downloads only after [Finder.WithFuel].
package resource

import (
	"io/fs"
	"os"
	"path/filepath"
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
// Like every error of a Finder, its error matches [fs.ErrNotExist] and lists the
// places tried.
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
	return search(uri, isModel, f.ModelPlaces(uri, from))
}

// File finds a file, such as a mesh, that the file from names. It tries that
// file's folder if the URI has no scheme, then the working directory,
// GZ_FILE_PATH, GZ_SIM_RESOURCE_PATH, and the folders near that file.
func (f *Finder) File(uri, from string) (string, error) {
	if isURL(uri) {
		return f.cached(uri)
	}
	return search(uri, isFile, f.FilePlaces(uri, from))
}

// Manifest returns the path of a model folder's model.config, or of the older
// manifest.xml. It is empty if the folder has neither.
func Manifest(folder string) string {
	for _, name := range []string{"model.config", "manifest.xml"} {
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
