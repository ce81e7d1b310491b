// Package filewatch tells when files change, however an editor saves them.
//
// It watches the folders that hold the files, since many editors save by
// renaming, and it follows symbolic links wherever they come to point. Neither
// a file nor its folder has to exist.
package filewatch

import (
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// settleTime is the quiet that ends a save, which may be several writes and renames.
	settleTime = 100 * time.Millisecond
	// pollTime is how often the files are looked at anyway. The system sends no events
	// for network shares or a renamed ancestor, or once the user's watches have run out.
	pollTime = time.Second
)

// Watcher watches some files until it is closed.
type Watcher struct {
	paths   []string
	changed func()
	stop    func()
	stopped chan struct{}

	// The rest belongs to the watcher's goroutine.
	notifier *fsnotify.Watcher
	route    route
	// reported is how the files stood at the last call of changed, and seen at the last look.
	reported, seen snapshot
	// touched is set by an event on a file itself, whose time stamp may be too coarse to show it.
	touched bool
}

// Watch calls changed about 100 ms after any of the files is written, replaced,
// created or deleted. The calls come one at a time from a goroutine of the
// watcher's own, and should return promptly.
//
// To miss nothing, read the files after Watch has returned.
func Watch(paths []string, changed func()) (*Watcher, error) {
	return watch(paths, changed, pollTime)
}

func watch(paths []string, changed func(), poll time.Duration) (*Watcher, error) {
	quit := make(chan struct{})
	w := &Watcher{changed: changed, stop: sync.OnceFunc(func() { close(quit) }), stopped: make(chan struct{})}
	for _, path := range paths {
		absolute, err := filepath.Abs(path)
		if err != nil {
			return nil, fmt.Errorf("cannot watch %s: %w", path, err)
		}
		w.paths = append(w.paths, absolute)
	}
	w.arm()
	w.seen = look(w.paths)
	w.reported = w.seen
	go w.run(quit, poll)
	return w, nil
}

// Close stops the watcher. It waits for a running call of changed, which
// therefore must not call it. A second Close does nothing.
func (w *Watcher) Close() {
	w.stop()
	<-w.stopped
}

func (w *Watcher) run(quit <-chan struct{}, poll time.Duration) {
	defer close(w.stopped)
	defer w.disarm()
	ticker := time.NewTicker(poll)
	defer ticker.Stop()
	var settled <-chan time.Time
	for {
		stirred := false
		events, failures := w.channels()
		select {
		case <-quit:
			return
		case event := <-events:
			stirred = w.notice(event)
		case <-failures: // Events were lost, so start afresh.
			w.arm()
			stirred = true
		case <-ticker.C:
			stirred = w.poll()
		case <-settled:
			w.report()
		}
		if stirred {
			settled = time.After(settleTime)
		}
	}
}

// notice reports whether an event concerns the files, and moves the watches if it calls for that.
func (w *Watcher) notice(event fsnotify.Event) bool {
	name := filepath.Clean(event.Name)
	switch {
	case slices.Contains(w.route.folders, name):
		w.arm() // A folder made again has the same name, but has lost its watch.
	case slices.Contains(w.route.entries, name):
		if event.Op != fsnotify.Chmod && slices.Contains(w.route.files, name) {
			w.touched = true
		}
		if !trace(w.paths).equal(w.route) {
			w.arm()
		}
	default:
		return false
	}
	return true
}

// poll reports whether the files differ from the last look.
func (w *Watcher) poll() bool {
	now := look(w.paths)
	if now.equal(w.seen) {
		return false
	}
	w.seen = now
	w.arm()
	return true
}

func (w *Watcher) report() {
	w.seen = look(w.paths)
	if w.touched || !w.seen.equal(w.reported) {
		w.touched, w.reported = false, w.seen
		w.changed()
	}
}

// arm watches the folders on the way to the files. What cannot be watched is left to polling.
func (w *Watcher) arm() {
	w.disarm()
	// The route may change before its folders are watched, as when nested folders are being made.
	const attempts = 10
	notifier, err := fsnotify.NewWatcher()
	if err != nil {
		return
	}
	w.notifier = notifier
	for range attempts {
		w.route = trace(w.paths)
		for _, folder := range w.route.folders {
			_ = notifier.Add(folder)
		}
		if trace(w.paths).equal(w.route) {
			return
		}
	}
}

func (w *Watcher) disarm() {
	if w.notifier != nil {
		_ = w.notifier.Close() // Nothing was written, so nothing can be lost.
		w.notifier = nil
	}
}

func (w *Watcher) channels() (<-chan fsnotify.Event, <-chan error) {
	if w.notifier == nil {
		return nil, nil
	}
	return w.notifier.Events, w.notifier.Errors
}
