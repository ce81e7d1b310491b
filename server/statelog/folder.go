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
	"github.com/pergola-sim/pergola/server/internal/zipfile"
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
	if err := cmp.Or(os.RemoveAll(archive), emptyLog(folder, copiesIn(folder)), os.MkdirAll(folder, 0o755)); err != nil {
		return err
	}
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		report(problem.Place{File: folder}.Warningf("the old log is deleted, but not %q, which may be your own", left[0].Name()))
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
	entries, _ := zipfile.Names(name) // What cannot be read has none.
	return slices.ContainsFunc(entries, func(entry string) bool {
		return path.Base(entry) == FileName && strings.Count(entry, "/") <= 1
	})
}

// ownFiles names the files that a folder's log is made of, but for its resources.
func ownFiles(folder string) []string {
	names := []string{FileName, FileName + "-wal", FileName + "-shm", FileName + "-journal", "server_console.log"}
	return slices.DeleteFunc(names, func(name string) bool { return !exists(filepath.Join(folder, name)) })
}

// copiesIn names the resources of an old log. Those are copied under their absolute
// paths, so any file that has no original there may be the user's own.
func copiesIn(folder string) (names []string) {
	_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, _ error) error {
		original, err := os.Stat(filepath.Join(string(filepath.Separator), name))
		here, _ := os.Lstat(filepath.Join(folder, name))
		switch isCopy := err == nil && here != nil && !os.SameFile(here, original); {
		case !isCopy && entry != nil && entry.IsDir():
			return fs.SkipDir
		case isCopy && here.Mode().IsRegular() && original.Mode().IsRegular() && strings.Contains(name, "/"):
			names = append(names, name)
		}
		return nil
	})
	return names
}

// emptyLog deletes a log's own files, some resources, and the folders that held nothing else.
func emptyLog(folder string, resources []string) (err error) {
	for _, name := range append(ownFiles(folder), resources...) {
		err = errors.Join(err, os.Remove(filepath.Join(folder, name)))
		for name = path.Dir(name); name != "." && os.Remove(filepath.Join(folder, name)) == nil; {
			name = path.Dir(name)
		}
	}
	return err
}

func removeLog(folder string, resources []string) error {
	err := emptyLog(folder, resources)
	_ = os.Remove(folder) // It stays if the user keeps something in it.
	return err
}

// compress returns the zip file's path. The folder goes only once that is complete.
func compress(folder string, resources []string, options Options, report problem.Reporter) (string, error) {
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
		if err := errors.Join(pack(file, folder, filepath.Base(numbered(wanted, n)), resources), file.Sync(), file.Close()); err != nil {
			return "", errors.Join(err, os.Remove(name))
		}
		if n > 0 {
			report(problem.Place{File: wanted + zipExtension}.Warningf("the name is taken, so the log goes to %s", name))
		}
		return name, removeLog(folder, resources)
	}
}

// pack puts a log under a top folder, which Gazebo expects to have the archive's name.
// The database comes first, so that it is what remains of an archive that is cut off.
func pack(to io.Writer, folder, top string, resources []string) error {
	archive := zip.NewWriter(to)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	listed := map[string]bool{}
	for _, name := range append(ownFiles(folder), resources...) {
		entry := ""
		for part := range strings.SplitAfterSeq(top+"/"+name, "/") { // Gazebo needs an entry for each folder too.
			if entry += part; listed[entry] {
				continue
			}
			listed[entry] = true
			content, err := archive.CreateHeader(&zip.FileHeader{Name: entry, Method: zip.Deflate, Modified: time.Now()})
			if err == nil && !strings.HasSuffix(entry, "/") {
				err = copyContent(content, filepath.Join(folder, name))
			}
			if err != nil {
				return err
			}
		}
	}
	return archive.Close()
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
