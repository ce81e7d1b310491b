package statelog

import (
	"archive/zip"
	"cmp"
	"compress/flate"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pergola-sim/pergola/server/homefile"
	"github.com/pergola-sim/pergola/server/problem"
)

const zipExtension = ".zip"

// DefaultFolder returns the folder in which logs go unless they are given a path.
func DefaultFolder(getenv func(string) string) (string, error) {
	inVersionFolder, err := homefile.Path(getenv, "logs")
	if err != nil {
		return "", err
	}
	return filepath.Join(filepath.Dir(filepath.Dir(inVersionFolder)), "log"), nil
}

// makeFolder returns the absolute path of a folder that has no log in it.
func makeFolder(options Options, getenv func(string) string, report problem.Reporter) (string, error) {
	wanted := options.Path
	if wanted == "" {
		home, err := DefaultFolder(getenv)
		if err != nil {
			return "", err
		}
		wanted = filepath.Join(home, time.Now().Format("2006-01-02T15:04:05.000000000"))
		if filepath.Separator == '\\' {
			wanted = filepath.Join(home, strings.ReplaceAll(filepath.Base(wanted), ":", "-"))
		}
	}
	wanted, err := filepath.Abs(wanted)
	if err != nil {
		return "", err
	}
	if options.Overwrite {
		return wanted, overwrite(wanted, report)
	}
	if err := os.MkdirAll(filepath.Dir(wanted), 0o755); err != nil {
		return "", err
	}
	for n := 0; ; n++ {
		folder := numbered(wanted, n)
		if exists(folder + zipExtension) {
			continue
		}
		// Of processes that race for a name, Mkdir lets one win.
		if err := os.Mkdir(folder, 0o755); !errors.Is(err, fs.ErrExist) {
			if n > 0 && err == nil {
				report(problem.Place{File: wanted}.Warningf("the name is taken, so the log goes to %s", folder).
					Advise("--log-overwrite replaces an old log"))
			}
			return folder, err
		}
	}
}

func numbered(name string, n int) string {
	if n == 0 {
		return name
	}
	return fmt.Sprintf("%s(%d)", name, n)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// overwrite deletes nothing unless both the folder and its zip file are logs, or absent.
func overwrite(folder string, report problem.Reporter) error {
	archive := folder + zipExtension
	entries, err := os.ReadDir(folder)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return err
	case len(entries) > 0 && !isDatabase(filepath.Join(folder, FileName)):
		return fmt.Errorf("%s is not a log, so it is not overwritten", folder)
	case exists(archive) && !isLogArchive(archive):
		return fmt.Errorf("%s is not a log, so it is not overwritten", archive)
	}
	if err := cmp.Or(os.RemoveAll(archive), emptyLog(folder), os.MkdirAll(folder, 0o755)); err != nil {
		return err
	}
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		report(problem.Place{File: folder}.Warningf("the old log is deleted, but not %q, which was no part of it", left[0].Name()))
	}
	return nil
}

// isDatabase is also true of an empty file, which a recorder that failed may leave.
func isDatabase(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, int64(len(sqliteMagic))))
	return err == nil && strings.HasPrefix(sqliteMagic, string(start))
}

func isLogArchive(name string) bool {
	archive, err := zip.OpenReader(name)
	if err != nil {
		return false
	}
	defer archive.Close()
	return slices.ContainsFunc(archive.File, func(entry *zip.File) bool {
		return path.Base(entry.Name) == FileName && strings.Count(entry.Name, "/") <= 1
	})
}

// logEntries names what in a folder belongs to its log. Resources are copied under their
// absolute paths, so a folder of them has the name of one at the root.
func logEntries(folder string) (names []string) {
	entries, _ := os.ReadDir(folder) // A folder that cannot be read has none.
	for _, entry := range entries {
		name := entry.Name()
		own := []string{FileName, FileName + "-wal", FileName + "-shm", FileName + "-journal", "server_console.log"}
		if slices.Contains(own, name) || entry.IsDir() && mirrors(filepath.Join(folder, name), string(filepath.Separator)+name) {
			names = append(names, name)
		}
	}
	return names
}

// mirrors reports whether a folder could be a copy of part of another, which has every name that it has.
func mirrors(folder, original string) bool {
	entries, err := os.ReadDir(folder)
	return err == nil && exists(original) && !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return !exists(filepath.Join(original, entry.Name()))
	})
}

func emptyLog(folder string) (err error) {
	for _, name := range logEntries(folder) {
		err = errors.Join(err, os.RemoveAll(filepath.Join(folder, name)))
	}
	return err
}

func removeLog(folder string) error {
	err := emptyLog(folder)
	_ = os.Remove(folder) // It stays if the user keeps something in it.
	return err
}

// compress returns the zip file's path. The folder goes only once that is complete.
func compress(folder string, options Options) (string, error) {
	wanted := strings.TrimSuffix(cmp.Or(options.CompressPath, folder+zipExtension), zipExtension)
	if err := os.MkdirAll(filepath.Dir(wanted), 0o755); err != nil {
		return "", err
	}
	for n := 0; ; n++ {
		name := numbered(wanted, n) + zipExtension
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return "", err
		}
		if err := errors.Join(pack(file, folder, filepath.Base(numbered(wanted, n))), file.Sync(), file.Close()); err != nil {
			return "", errors.Join(err, os.Remove(name))
		}
		return name, removeLog(folder)
	}
}

// pack puts a log under a top folder, which Gazebo expects to have the archive's name.
func pack(to io.Writer, folder, top string) error {
	archive := zip.NewWriter(to)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	add := func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		header := &zip.FileHeader{Name: path.Join(top, name), Method: zip.Deflate, Modified: time.Now()}
		if entry.IsDir() {
			header.Name += "/"
		}
		content, err := archive.CreateHeader(header)
		if err != nil || entry.IsDir() {
			return err
		}
		return copyContent(content, filepath.Join(folder, name))
	}
	_, err := archive.Create(top + "/")
	for _, name := range logEntries(folder) {
		err = cmp.Or(err, fs.WalkDir(os.DirFS(folder), name, add))
	}
	return cmp.Or(err, archive.Close())
}

func copyContent(to io.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(to, file)
	return err
}
