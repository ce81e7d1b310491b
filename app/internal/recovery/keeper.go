// Package recovery keeps a window's unsaved world, and the report of its crash, for the next start.
//
// Each window has a folder, and holds a lock for as long as it lives. The system
// frees the lock however the process ends, so a folder with a free lock was left behind.
package recovery

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/pergola-sim/pergola/server/homefile"
)

const (
	rootName = "pergola_recovery"
	// idLayout starts a folder's name, so that names sort by age.
	idLayout   = "2006-01-02T15-04-05.000"
	lockSuffix = ".lock"

	worldName  = "world.sdf"
	originName = "origin"
	titleName  = "title"
	reportName = "report.txt"
	// borrowedName lies beside worldName, so that the relative paths in a world still hold.
	borrowedName = "restored.sdf"
	// toldName marks a report that the user has been shown.
	toldName = "told"

	// reportEnd closes a report's heading. Whatever follows it is a crash.
	reportEnd = "\n\n"
)

// Keeper is the folder of one window. Any goroutine may use it.
type Keeper struct {
	mutex  sync.Mutex
	folder string
	lock   *flock.Flock
	// revision is that of the last Keep or Drop, so that one that is overtaken does nothing.
	revision        uint64
	catches, closed bool
}

// Open makes a folder for this window.
func Open(getenv func(string) string) (*Keeper, error) {
	root, err := homefile.Path(getenv, rootName)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(root, 0o755); err != nil {
		return nil, err
	}
	k := &Keeper{folder: filepath.Join(root, fmt.Sprintf("%s-%d", time.Now().Format(idLayout), os.Getpid()))}
	// The lock comes first, or another window could take the new folder for one that was left.
	k.lock = flock.New(k.folder + lockSuffix)
	if locked, err := k.lock.TryLock(); !locked {
		return nil, errors.Join(fmt.Errorf("%s cannot be locked", k.lock.Path()), err)
	}
	if err := os.Mkdir(k.folder, 0o700); err != nil {
		remove(k.folder, k.lock)
		return nil, err
	}
	return k, nil
}

// CatchCrashes has the runtime write to the folder's report as the process crashes, on whichever goroutine.
func (k *Keeper) CatchCrashes(version string) error {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	report, err := os.Create(filepath.Join(k.folder, reportName))
	if err != nil {
		return err
	}
	defer report.Close()
	_, err = fmt.Fprintf(report, "Pergola %s, built with %s for %s/%s\nCommand: %q%s",
		version, runtime.Version(), runtime.GOOS, runtime.GOARCH, os.Args, reportEnd)
	k.catches = true
	return errors.Join(err, debug.SetCrashOutput(report, debug.CrashOptions{}))
}

// WorldPath is the file that Keep writes, which the paths in its text must suit.
func (k *Keeper) WorldPath() string { return filepath.Join(k.folder, worldName) }

// Label says which world a copy is of.
type Label struct {
	// Title is what the window called it. Origin is the file that it came from, or empty.
	Title, Origin string
}

// Keep stores a world.
func (k *Keeper) Keep(revision uint64, text []byte, label Label) error {
	return k.change(revision, func() error {
		if err := errors.Join(
			homefile.Replace(filepath.Join(k.folder, titleName), []byte(label.Title)),
			homefile.Replace(filepath.Join(k.folder, originName), []byte(label.Origin)),
		); err != nil {
			return err
		}
		return homefile.Replace(k.WorldPath(), text)
	})
}

// Drop forgets the world, once it has been saved or given up.
func (k *Keeper) Drop(revision uint64) error {
	return k.change(revision, func() error { return os.RemoveAll(k.WorldPath()) })
}

func (k *Keeper) change(revision uint64, apply func() error) error {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if k.closed || revision <= k.revision {
		return nil
	}
	k.revision = revision
	return apply()
}

// Borrow copies a world that was left to this folder, where it lasts as long as the window, and returns the copy.
func (k *Keeper) Borrow(left *Remains) (string, error) {
	text, err := os.ReadFile(left.World)
	if err != nil {
		return "", err
	}
	path := filepath.Join(k.folder, borrowedName)
	return path, homefile.Replace(path, text)
}

// Close removes the folder unless it holds a world, and returns that world's file. It
// must not be deferred, since a panic would then take away its own report.
func (k *Keeper) Close() (kept string) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if k.closed {
		return ""
	}
	if k.closed = true; k.catches {
		_ = debug.SetCrashOutput(nil, debug.CrashOptions{}) // Only a new file can fail.
	}
	if !exists(k.WorldPath()) {
		remove(k.folder, k.lock)
		return ""
	}
	_ = k.lock.Unlock() // The end of the process does as much.
	return k.WorldPath()
}

// remove leaves what it cannot remove to the next start.
func remove(folder string, lock *flock.Flock) {
	_ = os.RemoveAll(folder)
	_ = lock.Unlock()
	_ = os.Remove(lock.Path())
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
