// Package pictures saves what the window shows, never over an older file.
package pictures

import (
	"errors"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Folder returns chosen, or if that is empty the folder where Gazebo keeps its
// screenshots. It makes the folder if need be.
func Folder(chosen string) (string, error) {
	if chosen == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		chosen = filepath.Join(home, ".gz", "gui", "pictures")
	}
	return chosen, os.MkdirAll(chosen, 0o750)
}

// Now returns a name for a file that tells the time, and that every system allows.
func Now() string { return time.Now().Format("2006-01-02T15-04-05") }

// Claim calls create with a path made of a stem and an extension, and then with
// numbered ones for as long as it finds that they exist.
func Claim(stem, extension string, create func(path string) error) (string, error) {
	path := stem + extension
	for n := 2; ; n++ {
		if err := create(path); !errors.Is(err, fs.ErrExist) {
			return path, err
		}
		path = fmt.Sprintf("%s_%d%s", stem, n, extension)
	}
}

// Save writes a new PNG file in a [Folder], and returns its path. The name may be any text.
func Save(picture image.Image, folder, name string) (string, error) {
	folder, err := Folder(folder)
	if err != nil {
		return "", err
	}
	folder = filepath.Clean(folder)
	name = strings.Map(func(c rune) rune {
		if c < ' ' || strings.ContainsRune(`/\:*?"<>|`, c) {
			return '_'
		}
		return c
	}, name)
	return Claim(folder+string(filepath.Separator)+name, ".png", func(path string) error {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		if err != nil {
			return err
		}
		return errors.Join(png.Encode(file, picture), file.Close())
	})
}
