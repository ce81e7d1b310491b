package filewatch

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxLinks ends a loop of symbolic links. It is Linux's own limit.
const maxLinks = 40

// route is what decides where some paths lead. No link is left in any folder's name.
type route struct {
	// entries are the links on the way, and where each way ends: at the file, or at the first missing name.
	entries []string
	// files are those of the entries that the paths name.
	files []string
	// folders hold the entries.
	folders []string
}

func trace(paths []string) route {
	var r route
	for _, path := range paths {
		r.follow(path)
	}
	return r
}

// follow resolves an absolute path one name at a time, as the system does.
func (r *route) follow(path string) {
	folder, names := split(path)
	for links := 0; len(names) > 0 && links <= maxLinks; {
		entry := filepath.Join(folder, names[0])
		names = names[1:]
		info, err := os.Lstat(entry)
		if err == nil && info.IsDir() && len(names) > 0 {
			folder = entry
			continue
		}
		r.entries = append(r.entries, entry)
		r.folders = append(r.folders, folder)
		if err != nil || info.Mode()&fs.ModeSymlink == 0 {
			if len(names) == 0 {
				r.files = append(r.files, entry)
			}
			return
		}
		target, err := os.Readlink(entry)
		if err != nil {
			return
		}
		root, targetNames := split(target)
		if filepath.IsAbs(target) {
			folder = root
		}
		names = append(targetNames, names...)
		links++
	}
}

// split returns the root that an absolute path starts from, and the names in a path.
func split(path string) (root string, names []string) {
	volume := filepath.VolumeName(path)
	names = strings.FieldsFunc(filepath.ToSlash(path[len(volume):]), func(c rune) bool { return c == '/' })
	return volume + string(filepath.Separator), names
}

func (r route) equal(other route) bool { return slices.Equal(r.entries, other.entries) }

// snapshot is how some files stand. One that cannot be reached is nil.
type snapshot []fs.FileInfo

func look(paths []string) snapshot {
	s := make(snapshot, len(paths))
	for i, path := range paths {
		if info, err := os.Stat(path); err == nil {
			s[i] = info
		}
	}
	return s
}

func (s snapshot) equal(other snapshot) bool {
	return slices.EqualFunc(s, other, func(a, b fs.FileInfo) bool {
		if a == nil || b == nil {
			return a == nil && b == nil
		}
		return os.SameFile(a, b) && a.Size() == b.Size() && a.Mode() == b.Mode() && a.ModTime().Equal(b.ModTime())
	})
}
