package homefile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Replace writes any file of the user's, whole or not at all. It makes missing
// folders, writes through a symbolic link, and keeps the file's permissions.
func Replace(path string, content []byte) error {
	err := replace(path, content)
	if err == nil {
		return nil
	}
	for errors.Unwrap(err) != nil { // The bare cause reads better than one that names a temporary file.
		err = errors.Unwrap(err)
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

func replace(path string, content []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	old, missing := os.Stat(path)
	switch {
	case missing != nil:
	case !old.Mode().IsRegular():
		return errors.New("it is not a plain file")
	case old.Mode().Perm()&0o200 == 0: // A rename would pay this no heed.
		return fs.ErrPermission
	}
	return withDraft(path, content, func(draft string) error {
		if missing == nil {
			_ = os.Chmod(draft, old.Mode().Perm()) // Some file systems have no permissions.
		}
		return os.Rename(draft, path)
	})
}
