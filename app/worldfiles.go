package app

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/pergola-sim/pergola/app/internal/host"
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/guiconfig"
	"github.com/pergola-sim/pergola/server/filewatch"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/xmlfile"
	"github.com/pergola-sim/pergola/widgets"
)

const reloadSubject = "reload"

// worldFiles knows what the files of a world held when the window last read or wrote them.
// Going by content, it is not misled by a touch or by the window's own save.
type worldFiles struct {
	mutex sync.Mutex
	// opened is the file that was asked for, or empty for a world that is built in.
	opened  string
	paths   []string
	digests map[string]string
	// stirred says that a file may have changed, or that there is another to watch.
	stirred chan struct{}
}

// carried is what a world that is reloaded takes over from the last.
type carried struct {
	camera *plugin.Camera
	// plugins are those that the user added.
	plugins []*guiconfig.Plugin
}

// newWorldFiles takes the file that was asked for, which may be a model's, its digest
// from before it was read, and the world that came of it.
func newWorldFiles(asked, askedDigest string, world *sdf.World) *worldFiles {
	f := &worldFiles{digests: map[string]string{}, stirred: make(chan struct{}, 1)}
	seen := map[string]bool{}
	add := func(path string) {
		if seen[path] {
			return
		}
		seen[path] = true
		if path, _ = filepath.Abs(path); f.digests[path] == "" {
			if digest := digestOf(path); digest != "" { // What is built in has no file.
				f.paths, f.digests[path] = append(f.paths, path), digest
			}
		}
	}
	from := func(element *xmlfile.Element) { add(element.Place().File) }
	if askedDigest != "" {
		path, _ := filepath.Abs(asked)
		f.paths, f.digests[path] = []string{path}, askedDigest
	}
	add(asked)
	if from(world.Element); len(f.paths) > 0 {
		f.opened = f.paths[0]
	}
	for _, light := range world.Lights {
		from(light.Element)
	}
	for _, actor := range world.Actors {
		from(actor.Element)
	}
	for models := slices.Clone(world.Models); len(models) > 0; models = append(models[1:], models[0].Models...) {
		from(models[0].Element)
		for _, link := range models[0].Links {
			from(link.Element)
			for _, visual := range link.Visuals {
				add(visual.Geometry.Source.Path)
			}
			for _, collision := range link.Collisions {
				add(collision.Geometry.Source.Path)
			}
		}
	}
	return f
}

// digestOf is empty if there is no such file. A mesh, which may be large, goes by its size and time.
func digestOf(path string) string {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	if isMesh(path) {
		return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
	}
	content, _ := os.ReadFile(path) // One that cannot be read counts as empty.
	return digest(content)
}

func digest(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

func (f *worldFiles) stir() {
	select {
	case f.stirred <- struct{}{}:
	default:
	}
}

// survey returns the files, and those of them that are there and have changed.
func (f *worldFiles) survey() (paths, changed []string) {
	f.mutex.Lock()
	paths = slices.Clone(f.paths)
	f.mutex.Unlock()
	for _, path := range paths {
		now := digestOf(path)
		f.mutex.Lock()
		if now != "" && now != f.digests[path] {
			changed = append(changed, path)
		}
		f.mutex.Unlock()
	}
	return paths, changed
}

// wrote says that the window has saved the world, perhaps under another name. Any goroutine may call it.
func (w *world) wrote(file string, content []byte) {
	f := w.files
	file, _ = filepath.Abs(file)
	f.mutex.Lock()
	if !slices.Contains(f.paths, file) {
		f.paths = slices.Insert(slices.DeleteFunc(f.paths, func(path string) bool { return path == f.opened }), 0, file)
	}
	f.digests[file], f.opened = digest(content), file
	f.mutex.Unlock()
	f.stir()
}

// watchWorld offers a reload whenever the world's files differ from what is shown, until it closes.
func (s *shell) watchWorld(w *world) {
	var watched []string
	var watcher *filewatch.Watcher
	stop := func() {
		if watcher != nil {
			watcher.Close()
		}
	}
	defer stop()
	for {
		paths, changed := w.files.survey()
		host.Do(w.ctx, func() { s.offerReload(changed) })
		if !slices.Equal(paths, watched) {
			stop()
			var err error
			if watcher, err = filewatch.Watch(paths, w.files.stir); err != nil {
				host.Do(w.ctx, func() {
					s.Report(problem.Place{File: paths[0]}.Warningf("changes to this file will not be noticed: %v", err))
				})
				return
			}
			watched = paths
			continue // One may have been saved before the watch began.
		}
		select {
		case <-w.ctx.Done():
			return
		case <-w.files.stirred:
		}
	}
}

func (s *shell) offerReload(changed []string) {
	if len(changed) == 0 {
		s.chrome.Notices.Withdraw(reloadSubject)
		return
	}
	const named = 3
	title := filepath.Base(changed[0]) + " has changed on disk"
	if len(changed) > 1 {
		title = fmt.Sprintf("%d files of the world have changed on disk", len(changed))
	}
	s.chrome.Notices.Offer(reloadSubject, widgets.Message{
		Title: title, Body: "Reloading starts the world afresh, and keeps the camera.", Source: strings.Join(changed[:min(len(changed), named)], "\n"),
	}, "Reload", s.reloadWorld)
}

func (s *shell) canReload() bool { return s.world != nil && !s.world.remote }

// reloadWorld opens the world again, paused.
func (s *shell) reloadWorld() {
	if !s.canReload() {
		return
	}
	s.unlessUnsaved(func() {
		next := s.world.again()
		next.config.Running, next.reloads = false, true
		s.openWorld(next)
	})
}

// carry is called just before a world closes.
func (w *world) carry() (kept carried) {
	if scene := w.hub.Scene(); scene != nil {
		camera := scene.Camera()
		kept.camera = &camera
	}
	for _, placed := range w.loader.Layout() {
		if placed.Listed == nil {
			kept.plugins = append(kept.plugins, placed.Now)
		}
	}
	return kept
}

func (w *world) takeOver(kept carried) {
	if scene := w.hub.Scene(); scene != nil && kept.camera != nil {
		scene.SetCamera(*kept.camera)
	}
	w.loader.Restore(kept.plugins)
}
