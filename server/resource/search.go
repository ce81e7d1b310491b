package resource

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/internal/uripath"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Place is where a search looks.
type Place struct {
	Path string
	// Reason says why, such as "GZ_SIM_RESOURCE_PATH".
	Reason string
}

// folders are some folders to search, and why.
type folders struct {
	reason string
	paths  []string
}

var workingDirectory = folders{"working directory", []string{"."}}

// ModelPlaces returns where [Finder.Model] looks for a URI, in order. A Fuel URL has none.
func (f *Finder) ModelPlaces(uri, from string) []Place {
	return places(uri, f.variable(resourcePath), f.variable("SDF_PATH"), workingDirectory, near(uri, from))
}

// FilePlaces returns where [Finder.File] looks for a URI, in order. A Fuel URL has none.
func (f *Finder) FilePlaces(uri, from string) []Place {
	beside := folders{reason: "beside the file"}
	if scheme, _ := uripath.Split(uri); scheme == "" && from != "" {
		beside.paths = []string{filepath.Dir(from)}
	}
	return places(uri, beside, workingDirectory, f.variable("GZ_FILE_PATH"), f.variable(resourcePath), near(uri, from))
}

func (f *Finder) variable(name string) folders {
	return folders{name, slices.DeleteFunc(filepath.SplitList(f.getenv(name)), func(folder string) bool { return folder == "" })}
}

// near returns the folders in which a project usually keeps the models that one
// of its files names. Gazebo does not search them, so they come last.
func near(uri, file string) folders {
	folder := filepath.Dir(file)
	paths := []string{folder, filepath.Join(folder, "models"), filepath.Join(folder, "..", "models")}
	if Manifest(folder) != "" {
		paths = append(paths, filepath.Join(folder, ".."))
	}
	// A file of a ROS package names the package, which is a folder above it.
	if scheme, name := uripath.Split(uri); scheme != "" {
		first, _, _ := strings.Cut(name, "/")
		for above := absolute(folder); above != filepath.Dir(above); above = filepath.Dir(above) {
			if filepath.Base(above) == first {
				paths = append(paths, filepath.Dir(above))
			}
		}
	}
	return folders{"near the file", paths}
}

func places(uri string, groups ...folders) []Place {
	var found []Place
	scheme, name := uripath.Split(uri)
	switch name = filepath.FromSlash(name); {
	case name == "" || isURL(uri):
		return nil
	case filepath.IsAbs(name):
		found = []Place{{name, "absolute path"}}
		// Gazebo forgives the third slash of "model:///table".
		if scheme == "" || scheme == "file://" {
			return found
		}
	}
	seen := map[string]bool{}
	for _, group := range groups {
		for _, folder := range group.paths {
			path := filepath.Join(folder, name)
			if key := absolute(path); !seen[key] {
				seen[key], found = true, append(found, Place{path, group.reason})
			}
		}
	}
	return found
}

// search returns the first place that is accepted.
func search(uri string, accept func(path string) bool, places []Place) (string, error) {
	if at := slices.IndexFunc(places, func(place Place) bool { return accept(place.Path) }); at >= 0 {
		return places[at].Path, nil
	}
	if len(places) == 0 {
		return "", notFoundError(fmt.Sprintf("cannot find %q, which names no file", uri))
	}
	var tried []string
	for _, place := range places {
		tried = append(tried, describe(place.Path))
	}
	message := fmt.Sprintf("cannot find %q; tried %s", uri, strings.Join(tried, ", "))
	switch _, name := uripath.Split(uri); {
	case uripath.HasDrive(name) && runtime.GOOS != "windows":
		message += "; this is a path of Windows, so write one that is relative to the file, or model://NAME/PATH"
	case !filepath.IsAbs(filepath.FromSlash(name)):
		first, _, _ := strings.Cut(name, "/")
		message += fmt.Sprintf("; add the folder that holds %q to %s", first, resourcePath)
	}
	if nearest := nearestURI(uri, accept, places); nearest != "" {
		message += fmt.Sprintf("; did you mean %q?", nearest)
	}
	return "", notFoundError(message)
}

// describe names a place that was tried, and says why if something is there.
func describe(path string) string {
	path = absolute(path)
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

// nearestURI returns a URI that is spelt almost as the given one and does exist, if there is one.
func nearestURI(uri string, accept func(path string) bool, places []Place) string {
	scheme, name := uripath.Split(uri)
	name = filepath.Clean(filepath.FromSlash(name))
	for _, place := range places {
		if folder, ok := strings.CutSuffix(place.Path, name); ok {
			if mended, ok := mend(folder, strings.Split(name, string(filepath.Separator)), accept); ok {
				return scheme + strings.Join(mended, "/")
			}
		}
	}
	return ""
}

// mend follows names from a folder, which is empty or ends in a separator, and puts
// the nearest entry in place of each name that is not there.
func mend(folder string, names []string, accept func(path string) bool) ([]string, bool) {
	if len(names) == 0 {
		return nil, accept(filepath.Clean(folder))
	}
	through := func(name string) ([]string, bool) {
		rest, ok := mend(folder+name+string(filepath.Separator), names[1:], accept)
		return append([]string{name}, rest...), ok
	}
	if _, err := os.Stat(folder + names[0] + string(filepath.Separator)); err == nil {
		return through(names[0])
	}
	entries, _ := os.ReadDir(filepath.Clean(folder)) // a folder that cannot be read has no near name
	var candidates []string
	for _, entry := range entries {
		candidates = append(candidates, entry.Name())
	}
	if nearest, ok := xmlfile.Nearest(names[0], candidates); ok {
		return through(nearest)
	}
	return nil, false
}

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}
