package mesh

import (
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/internal/anycase"
	"github.com/pergola-sim/pergola/server/internal/uripath"
	"github.com/pergola-sim/pergola/server/problem"
)

// texture returns the picture that a file names, or nil once it has reported why not.
func (r *reading) texture(place problem.Place, name string, folders ...string) *Texture {
	path := r.findAsset(name, folders...)
	if path == "" {
		r.report(place.Warningf("the texture %q is not loaded: it is not in %s, nor in ../materials/textures from there",
			name, strings.Join(slices.Compact(folders), " or ")))
		return nil
	}
	texture, err := r.manager.Texture(path)
	r.reportTexture(place, err)
	return texture
}

func (r *reading) reportTexture(place problem.Place, err error) {
	switch {
	case errors.Is(err, errors.ErrUnsupported):
		r.report(place.Warningf("a texture is not loaded: %v", err))
	case err != nil:
		r.report(place.Errorf("a texture cannot be read: %v", err))
	}
}

// findAsset returns the path of a file that a mesh or a script names, or "". Such
// names were often written on another machine: they have backslashes, the wrong
// letter case, or folders that did not come along. So ever shorter ends of the
// name are tried, near each of the folders.
func (r *reading) findAsset(name string, folders ...string) string {
	_, name = uripath.Split(strings.ReplaceAll(strings.TrimSpace(name), `\`, "/"))
	names := []string{name}
	if unescaped, err := url.PathUnescape(name); err == nil && unescaped != name {
		names = append(names, unescaped)
	}
	for _, name := range names {
		if path := filepath.FromSlash(name); filepath.IsAbs(path) && isFile(path) {
			r.companions.add(path)
			return path
		}
		const mostSteps = 16
		steps := strings.FieldsFunc(name, func(c rune) bool { return c == '/' })
		for steps = steps[max(0, len(steps)-mostSteps):]; len(steps) > 0; steps = steps[1:] {
			if path := findNear(steps, folders); path != "" {
				r.companions.add(path)
				return path
			}
		}
	}
	r.await(filepath.FromSlash(names[len(names)-1]), folders)
	return ""
}

// await notes the places in which someone who is told that a file is missing would put it.
func (r *reading) await(name string, folders []string) {
	for _, folder := range folders {
		r.companions.add(filepath.Join(folder, name))
		for _, relative := range assetFolders {
			r.companions.add(filepath.Join(folder, filepath.FromSlash(relative), filepath.Base(name)))
		}
	}
}

var assetFolders = []string{".", "../materials/textures", "textures", "../textures", "materials/textures", "../../materials/textures"}

func findNear(steps, folders []string) string {
	nearby := slices.Clone(assetFolders)
	if len(steps) > 1 {
		nearby = append(nearby, "..", "../..") // for a name that starts at a model's folder
	}
	for _, relative := range nearby {
		for _, folder := range folders {
			if path := anycase.Find(filepath.Join(folder, filepath.FromSlash(relative)), steps); isFile(path) {
				return path
			}
		}
	}
	return ""
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
