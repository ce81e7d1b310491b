package recovery

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// keptReports is how many reports stay once they have been shown.
const keptReports = 10

// Remains is what a window left behind. No other window is offered it until it is released.
type Remains struct {
	// World is the file of the unsaved world, or empty.
	World string
	Label
	// Edited is when World was written.
	Edited time.Time
	// Report is the file that tells of the crash, and Cause its first line. Both are
	// empty if the window was stopped from outside.
	Report, Cause string

	folder string
	lock   *flock.Flock
}

// Find returns the latest remains that the user has yet to deal with, or nil. It clears away those that hold nothing.
func (k *Keeper) Find() *Remains {
	root := filepath.Dir(k.folder)
	entries, _ := os.ReadDir(root) // Open has just written there.
	told := 0
	for _, entry := range slices.Backward(entries) {
		folder := filepath.Join(root, entry.Name())
		if !entry.IsDir() || folder == k.folder || !isID(entry.Name()) {
			continue
		}
		lock := flock.New(folder + lockSuffix)
		if free, _ := lock.TryLock(); !free {
			continue
		}
		left := read(folder, lock)
		switch {
		case left.World != "" || left.Report != "" && !exists(filepath.Join(folder, toldName)):
			return left
		case left.Report != "" && told < keptReports:
			told++
			left.Release()
		default:
			remove(folder, lock)
		}
	}
	return nil
}

// isID spares any folder that the user has put among ours.
func isID(name string) bool {
	_, err := time.Parse(idLayout, name[:min(len(name), len(idLayout))])
	return err == nil
}

func read(folder string, lock *flock.Flock) *Remains {
	left := &Remains{folder: folder, lock: lock}
	if info, err := os.Stat(filepath.Join(folder, worldName)); err == nil {
		origin, _ := os.ReadFile(filepath.Join(folder, originName)) // Without it, saving suggests a plain name.
		title, _ := os.ReadFile(filepath.Join(folder, titleName))   // A plain one stands in for this too.
		left.World, left.Edited = filepath.Join(folder, worldName), info.ModTime()
		left.Label = Label{Title: cmp.Or(string(title), "Unnamed world"), Origin: string(origin)}
	}
	report, _ := os.ReadFile(filepath.Join(folder, reportName)) // With none there was no crash.
	_, crash, _ := strings.Cut(string(report), reportEnd)
	if crash = strings.TrimSpace(crash); crash != "" {
		left.Report = filepath.Join(folder, reportName)
		left.Cause, _, _ = strings.Cut(crash, "\n")
	}
	return left
}

// Release leaves the remains for another start.
func (r *Remains) Release() { _ = r.lock.Unlock() } // The end of the process does as much.

// Settle deletes the world. The report stays, but is not offered again.
func (r *Remains) Settle() error {
	if r.Report == "" {
		remove(r.folder, r.lock)
		return nil
	}
	defer r.Release()
	if err := os.WriteFile(filepath.Join(r.folder, toldName), nil, 0o644); err != nil {
		return err
	}
	return os.RemoveAll(filepath.Join(r.folder, worldName))
}
