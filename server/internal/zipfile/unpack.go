// Package zipfile unpacks archives that others made.
package zipfile

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// The limits are some ten times the largest models in use. An archive that is itself
// large, as a long log's is, may grow maxGrowth times.
const (
	maxUnpackedBytes = 8 << 30
	maxGrowth        = 10
	maxEntries       = 100_000
)

// Unpack extracts a zip file into a new folder. It refuses the whole archive if
// an entry would land outside that folder or is not a plain file.
func Unpack(ctx context.Context, path, folder string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	entries, size, err := list(file)
	if err != nil {
		return err
	}
	if err := checkSize(entries, MostUnpacked(size)); err != nil {
		return err
	}
	if err := os.Mkdir(folder, 0o755); err != nil {
		return err
	}
	for _, entry := range entries {
		if err := extract(ctx, entry, folder); err != nil {
			return fmt.Errorf("the entry %q: %w", entry.Name, err)
		}
	}
	return nil
}

// MostUnpacked returns how many bytes an archive of a size may unpack to.
func MostUnpacked(size int64) int64 { return max(maxUnpackedBytes, maxGrowth*size) }

// checkSize may trust the directory, as the zip reader fails an entry that is longer than it says.
func checkSize(entries []*zip.File, limit int64) error {
	if len(entries) > maxEntries {
		return fmt.Errorf("the archive has more than %d entries", maxEntries)
	}
	var total uint64
	for _, entry := range entries {
		if total += min(entry.UncompressedSize64, uint64(limit)+1); total > uint64(limit) {
			return fmt.Errorf("the archive unpacks to more than %d GiB", limit>>30)
		}
	}
	return nil
}

func extract(ctx context.Context, entry *zip.File, folder string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	// Some archives begin each name with a slash, and some have Windows' separators.
	slashed := strings.ReplaceAll(entry.Name, `\`, "/")
	name := filepath.FromSlash(cmp.Or(strings.Trim(slashed, "/"), "."))
	if !filepath.IsLocal(name) {
		return errors.New("it leads out of the folder")
	}
	path := filepath.Join(folder, name)
	switch kind := entry.Mode().Type(); {
	case kind == fs.ModeDir || strings.HasSuffix(slashed, "/"):
		return os.MkdirAll(path, 0o755)
	case kind != 0:
		return errors.New("it is a link or a device")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	content, err := entry.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, interruptible{ctx, content})
	return cmp.Or(err, file.Close())
}

// interruptible lets a context end the reading of one entry, which may be gigabytes long.
type interruptible struct {
	ctx context.Context
	io.Reader
}

func (r interruptible) Read(buffer []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(buffer)
}
