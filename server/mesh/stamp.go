package mesh

import (
	"io/fs"
	"os"
)

// stamp tells one version of a file from the next. With the mode, one that has become readable is tried again.
type stamp struct {
	size, modified int64
	mode           fs.FileMode
}

func stampOf(info fs.FileInfo) stamp {
	return stamp{info.Size(), info.ModTime().UnixNano(), info.Mode()}
}

// stampAt is zero where there is no plain file.
func stampAt(path string) stamp {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return stamp{}
	}
	return stampOf(info)
}

// stamps holds the versions of some files, by path.
type stamps map[string]stamp

func (s *stamps) add(path string) {
	const most = 512 // each is looked at whenever the mesh is asked for
	if *s == nil {
		*s = stamps{}
	}
	if _, known := (*s)[path]; !known && len(*s) < most {
		(*s)[path] = stampAt(path)
	}
}

func (s stamps) changed() bool {
	for path, then := range s {
		if stampAt(path) != then {
			return true
		}
	}
	return false
}
