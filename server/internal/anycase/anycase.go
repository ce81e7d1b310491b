// Package anycase follows a path as Windows and macOS do, whatever the case of its letters.
package anycase

import (
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/pergola-sim/pergola/server/charset"
)

// Find follows names from a folder. One that is not there as written stands for the entry
// that differs only in letter case or in how its accents are encoded. The result is
// "" if there is no such entry, or more than one.
func Find(folder string, names []string) string {
	for _, name := range names {
		if _, err := os.Stat(filepath.Join(folder, name)); err != nil {
			if name = onlyMatch(folder, name); name == "" {
				return ""
			}
		}
		folder = filepath.Join(folder, name)
	}
	return folder
}

func onlyMatch(folder, name string) (match string) {
	name = plain(name)
	entries, _ := os.ReadDir(filepath.Clean(folder)) // an unreadable folder has no entries
	for _, entry := range entries {
		if !strings.EqualFold(plain(entry.Name()), name) {
			continue
		}
		if match != "" {
			return ""
		}
		match = entry.Name()
	}
	return match
}

// plain undoes the Latin-1 of an old archive, and the separate accents of macOS.
func plain(name string) string {
	text, _ := charset.Decode([]byte(name))
	return norm.NFC.String(text)
}
