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
	archive, err := zip.OpenReader(path)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // Names are checked below.
		return fmt.Errorf("the archive is damaged: %w", err)
	}
	defer archive.Close()
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if err := checkSize(archive.File, max(maxUnpackedBytes, maxGrowth*uint64(info.Size()))); err != nil {
		return err
	}
	if err := os.Mkdir(folder, 0o755); err != nil {
		return err
	}
	for _, entry := range archive.File {
		if err := cmp.Or(ctx.Err(), extract(entry, folder)); err != nil {
			return fmt.Errorf("the entry %q: %w", entry.Name, err)
		}
	}
	return nil
}

// checkSize may trust the directory, as the zip reader fails an entry that is longer than it says.
func checkSize(entries []*zip.File, limit uint64) error {
	if len(entries) > maxEntries {
		return fmt.Errorf("the archive has more than %d entries", maxEntries)
	}
	var total uint64
	for _, entry := range entries {
		if total += min(entry.UncompressedSize64, limit+1); total > limit {
			return fmt.Errorf("the archive unpacks to more than %d GiB", limit>>30)
		}
	}
	return nil
}

func extract(entry *zip.File, folder string) error {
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
	_, err = io.Copy(file, content)
	return cmp.Or(err, file.Close())
}
