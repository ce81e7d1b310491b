package fuel

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const manifestName = "model.config"

var hostEscapes = strings.NewReplacer(":", "%3A", "@", "%40")

// cache is a folder laid out as Gazebo's is: host/owner/kind/name/version.
// A version's folder appears whole or not at all.
type cache string

// home returns the folder that holds the versions of a model or world.
func (c cache) home(u URL) string {
	return filepath.Join(string(c), hostEscapes.Replace(u.host()), strings.ToLower(u.Owner), string(u.Kind), strings.ToLower(u.Name))
}

// find returns the version that u names and its folder, or else "". Tip is the highest that is there.
func (c cache) find(u URL) (folder string, version int) {
	if c == "" {
		return "", 0
	}
	for _, name := range spellings(u.Name) {
		spelt := u
		spelt.Name = name
		entries, _ := os.ReadDir(c.home(spelt)) // A folder that cannot be read holds no version.
		for _, entry := range entries {
			number, _ := strconv.Atoi(entry.Name())
			path := filepath.Join(c.home(spelt), entry.Name())
			if number > version && (u.Version == 0 || u.Version == number) && entryPoint(path, u.Kind) != "" {
				folder, version = path, number
			}
		}
	}
	return folder, version
}

// spellings returns a name as written, decoded and with its spaces encoded, since
// Gazebo names a folder as the URL that first fetched it did.
func spellings(name string) []string {
	return slices.Compact([]string{name, unescape(name), strings.ReplaceAll(name, " ", "%20")})
}

// entryPoint returns what to open in a version's folder: a model's folder itself,
// or a world's first SDF file. It is empty if the folder holds no such thing.
func entryPoint(folder string, kind Kind) string {
	if kind == Models {
		if isFile(filepath.Join(folder, manifestName)) {
			return folder
		}
		return ""
	}
	for _, extension := range []string{".sdf", ".world"} {
		if files := filesIn(folder, extension); len(files) > 0 {
			return files[0]
		}
	}
	return ""
}

func filesIn(folder, extension string) []string {
	var paths []string
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if path := filepath.Join(folder, entry.Name()); strings.EqualFold(filepath.Ext(path), extension) && isFile(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// isFile leaves out pipes and devices, on which a read could wait for ever.
func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// within returns what u names in the folder of its version, or "".
func within(folder string, u URL) string {
	if u.File == "" {
		return entryPoint(folder, u.Kind)
	}
	for _, name := range spellings(u.File) {
		path := filepath.Join(folder, filepath.FromSlash(name))
		if info, err := os.Stat(path); err == nil && (info.Mode().IsRegular() || info.IsDir()) {
			return path
		}
	}
	return ""
}

// subfolders returns the names of the folders in a folder, less the hidden ones.
func subfolders(parts ...string) []string {
	var names []string
	entries, _ := os.ReadDir(filepath.Join(parts...))
	for _, entry := range entries {
		if !entry.Type().IsRegular() && !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}
	return names
}
