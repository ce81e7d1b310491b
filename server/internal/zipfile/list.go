package zipfile

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
)

// maxListBytes gives each of maxEntries a name of over 200 bytes. Package zip holds the
// whole list, at several times its size, before the entries can be counted.
const maxListBytes = 32 << 20

var errListTooLong = fmt.Errorf("the archive has more than %d entries, or more than %d MiB of their names", maxEntries, maxListBytes>>20)

// Names returns those of a zip file's entries.
func Names(path string) ([]string, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	entries, _, err := list(file)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name
	}
	return names, err
}

// list returns an archive's entries and its size.
func list(file *os.File) ([]*zip.File, int64, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, 0, err
	}
	source := &rationed{file, maxListBytes}
	archive, err := zip.NewReader(source, info.Size())
	switch {
	case errors.Is(err, errListTooLong):
		return nil, 0, err
	case err != nil && !errors.Is(err, zip.ErrInsecurePath): // Names are checked when they are used.
		return nil, 0, fmt.Errorf("the archive is damaged: %w", err)
	}
	source.left = math.MaxInt64
	return archive.File, info.Size(), nil
}

// rationed fails once so many bytes have been read.
type rationed struct {
	file io.ReaderAt
	left int64
}

func (r *rationed) ReadAt(buffer []byte, offset int64) (int, error) {
	if r.left -= int64(len(buffer)); r.left < 0 {
		return 0, errListTooLong
	}
	return r.file.ReadAt(buffer, offset)
}
