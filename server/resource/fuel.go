package resource

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	fuelPattern = regexp.MustCompile(
		`^([^/]+)/+(?:\d+\.\d+/+)?([^/]+)/+(models|worlds)/+([^/]+)(?:/+(\d+|tip))?(?:/+files/+(.+))?/*$`)
	hostEscapes = strings.NewReplacer(":", "%3A", "@", "%40")
)

// fuelURL is scheme://host[/1.0]/owner/kind/name[/version[/files/file]].
type fuelURL struct {
	host, owner, kind, name, version, file string
}

func isURL(uri string) bool {
	return strings.HasPrefix(uri, "http://") || strings.HasPrefix(uri, "https://")
}

func parseFuelURL(uri string) (fuelURL, bool) {
	_, rest, _ := strings.Cut(uri, "://")
	parts := fuelPattern.FindStringSubmatch(rest)
	// ".." would lead out of the cache.
	if parts == nil || slices.Contains(strings.Split(unescaped(rest), "/"), "..") {
		return fuelURL{}, false
	}
	return fuelURL{
		host: hostEscapes.Replace(parts[1]), owner: strings.ToLower(parts[2]), kind: parts[3],
		name: strings.ToLower(parts[4]), version: parts[5], file: parts[6],
	}, true
}

// cached finds a Fuel model's folder, a world's file, or one file of either.
func (f *Finder) cached(uri string) (string, error) {
	address, ok := parseFuelURL(uri)
	if !ok {
		return "", notFoundError(fmt.Sprintf("cannot find %q; a Fuel URL has the form https://HOST/1.0/OWNER/models/NAME", uri))
	}
	root := f.cacheRoot()
	if root == "" {
		return "", notFoundError(fmt.Sprintf("cannot find %q, as there is no Fuel cache; set GZ_FUEL_CACHE_PATH or HOME", uri))
	}
	parent := filepath.Join(root, address.host, address.owner, address.kind)
	for _, name := range spellings(address.name) {
		for _, folder := range versionFolders(filepath.Join(parent, name), address.version) {
			if path := address.within(folder); path != "" {
				return path, nil
			}
		}
	}
	return "", notFoundError(fmt.Sprintf("cannot find %q in the Fuel cache; tried %s; Pergola does not download, "+
		"so fetch it with `gz fuel download -u URL` or set GZ_FUEL_CACHE_PATH to a cache that has it",
		uri, filepath.Join(parent, address.name)))
}

func (f *Finder) cacheRoot() string {
	if info, err := os.Stat(f.getenv("GZ_FUEL_CACHE_PATH")); err == nil && info.IsDir() {
		return f.getenv("GZ_FUEL_CACHE_PATH")
	}
	for _, variable := range []string{"HOME", "USERPROFILE"} {
		if home := f.getenv(variable); home != "" {
			return filepath.Join(home, ".gz", "fuel")
		}
	}
	return ""
}

// spellings returns a name as written, decoded and with its spaces encoded, since
// Gazebo names the folder as the URL that first fetched it did.
func spellings(name string) []string {
	return slices.Compact([]string{name, unescaped(name), strings.ReplaceAll(name, " ", "%20")})
}

func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// versionFolders returns the folder of one version, or for the tip all, newest first.
func versionFolders(folder, version string) []string {
	if version != "" && version != "tip" {
		return []string{filepath.Join(folder, version)}
	}
	entries, _ := os.ReadDir(folder) // a folder that cannot be read holds no version
	var numbers []int
	for _, entry := range entries {
		if number, err := strconv.Atoi(entry.Name()); err == nil {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	var folders []string
	for _, number := range slices.Backward(numbers) {
		folders = append(folders, filepath.Join(folder, strconv.Itoa(number)))
	}
	return folders
}

// within returns what the URL names in the folder of one version, if it is there.
func (u fuelURL) within(folder string) string {
	switch {
	case u.kind == "models" && Manifest(folder) == "":
		return ""
	case u.file != "":
		for _, name := range spellings(u.file) {
			if path := filepath.Join(folder, filepath.FromSlash(name)); isFile(path) {
				return path
			}
		}
		return ""
	case u.kind == "models":
		return folder
	}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if path := filepath.Join(folder, entry.Name()); filepath.Ext(path) == ".sdf" && isFile(path) {
			return path
		}
	}
	return ""
}
