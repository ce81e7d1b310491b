// Package homefile finds and creates the files in ~/.gz/sim/9, the folder that
// Pergola shares with Gazebo Sim 9.
package homefile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// Root returns the folder ~/.gz. It is an error if getenv knows no home folder.
func Root(getenv func(string) string) (string, error) {
	variable := "HOME"
	if runtime.GOOS == "windows" {
		variable = "USERPROFILE"
	}
	home := getenv(variable)
	if home == "" {
		return "", fmt.Errorf("%s is not set", variable)
	}
	return filepath.Join(home, ".gz"), nil
}

// Path returns where the file of that name belongs, whether or not it exists.
func Path(getenv func(string) string, name string) (string, error) {
	root, err := Root(getenv)
	if err != nil {
		return "", fmt.Errorf("there is no place for %s, as %w", name, err)
	}
	return filepath.Join(root, "sim", "9", name), nil
}

// Ensure creates the file at path, and its folders, unless something is there
// already, even a broken link. Of several processes that race, one wins, and
// none sees the file half written.
func Ensure(path string, content []byte) error {
	if _, err := os.Lstat(path); err == nil {
		return nil
	}
	if err := create(path, content); err != nil {
		// The bare cause reads better than one that names a temporary file.
		var pathError *fs.PathError
		if errors.As(err, &pathError) {
			err = pathError.Err
		}
		return fmt.Errorf("cannot create %s: %w", path, err)
	}
	return nil
}

func create(path string, content []byte) error {
	return withDraft(path, content, func(draft string) error {
		// Unlike a rename, a link never replaces what is there.
		err := os.Link(draft, path)
		if err != nil && !errors.Is(err, fs.ErrExist) {
			err = writeNew(path, content) // Some file systems, such as FAT, have no links.
		}
		if errors.Is(err, fs.ErrExist) {
			return nil
		}
		return err
	})
}

// withDraft writes content to a temporary file near path, for place to put there.
func withDraft(path string, content []byte, place func(draft string) error) error {
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	// A private folder lets the draft have the user's usual permissions, which os.CreateTemp's file lacks.
	scratch, err := os.MkdirTemp(folder, ".draft-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	draft := filepath.Join(scratch, filepath.Base(path))
	if err := writeNew(draft, content); err != nil {
		return err
	}
	return place(draft)
}

// writeNew writes a file that must not exist, and leaves none if it fails.
func writeNew(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
