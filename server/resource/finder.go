// Package resource finds the files that worlds and models name, by Gazebo's
// search paths and in its Fuel cache. It never downloads.
package resource

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const resourcePath = "GZ_SIM_RESOURCE_PATH"

// Finder turns names and URIs into paths. Goroutines may share it.
type Finder struct {
	getenv func(string) string
}

// NewFinder returns a finder that takes its search paths from getenv, such as
// [os.Getenv].
func NewFinder(getenv func(string) string) *Finder { return &Finder{getenv: getenv} }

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
	return search(name, exists, []string{"."}, f.list(resourcePath))
}

// Model finds the target of an <include> in the file from: an SDF file, or a
// folder with a [Manifest]. It tries GZ_SIM_RESOURCE_PATH, the working directory,
// SDF_PATH, and then the folders near that file.
func (f *Finder) Model(uri, from string) (string, error) {
	if isURL(uri) {
		return f.cached(uri)
	}
	isModel := func(path string) bool { return isFile(path) || Manifest(path) != "" }
	return search(uri, isModel, f.list(resourcePath), []string{"."}, f.list("SDF_PATH"), near(from))
}

// File finds a file, such as a mesh, that the file from names. It tries that
// file's folder if the URI has no scheme, then the working directory,
// GZ_FILE_PATH, GZ_SIM_RESOURCE_PATH, and the folders near that file.
func (f *Finder) File(uri, from string) (string, error) {
	if isURL(uri) {
		return f.cached(uri)
	}
	first := []string{filepath.Dir(from), "."}
	if strings.Contains(uri, "://") {
		first = first[1:]
	}
	return search(uri, isFile, first, f.list("GZ_FILE_PATH"), f.list(resourcePath), near(from))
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

func (f *Finder) list(variable string) []string {
	return slices.DeleteFunc(filepath.SplitList(f.getenv(variable)), func(folder string) bool { return folder == "" })
}

// near returns the folders in which a project usually keeps the models that one
// of its files names. Gazebo does not search them, so they come last.
func near(file string) []string {
	folder := filepath.Dir(file)
	folders := []string{folder, filepath.Join(folder, "models"), filepath.Join(folder, "..", "models")}
	if Manifest(folder) != "" {
		folders = append(folders, filepath.Join(folder, ".."))
	}
	return folders
}

func search(uri string, accept func(path string) bool, folders ...[]string) (string, error) {
	name := uri
	if _, rest, ok := strings.Cut(uri, "://"); ok {
		name = rest
	}
	if name == "" {
		return "", notFoundError(fmt.Sprintf("cannot find %q, which names no file", uri))
	}
	name = filepath.FromSlash(name)
	if filepath.IsAbs(name) {
		if accept(name) {
			return name, nil
		}
		return "", notFoundError(fmt.Sprintf("cannot find %q; tried %s", uri, describe(name)))
	}
	var tried []string
	for _, folder := range slices.Concat(folders...) {
		path := filepath.Join(folder, name)
		if accept(path) {
			return path, nil
		}
		if place := describe(path); !slices.Contains(tried, place) {
			tried = append(tried, place)
		}
	}
	first, _, _ := strings.Cut(filepath.ToSlash(name), "/")
	return "", notFoundError(fmt.Sprintf("cannot find %q; tried %s; add the folder that holds %q to %s",
		uri, strings.Join(tried, ", "), first, resourcePath))
}

// describe names a place that was tried, and says why if something is there.
func describe(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	info, err := os.Stat(path)
	switch {
	case os.IsPermission(err):
		return path + " (permission denied)"
	case err != nil:
		return path
	case info.IsDir() && Manifest(path) == "":
		return path + " (a folder without model.config)"
	}
	return path + " (not a plain file)"
}

// isFile leaves out pipes and devices, on which a read could wait for ever.
func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

type notFoundError string

func (e notFoundError) Error() string { return string(e) }
func (notFoundError) Unwrap() error   { return fs.ErrNotExist }
