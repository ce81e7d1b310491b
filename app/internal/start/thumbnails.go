package start

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"runtime"

	"github.com/pergola-sim/pergola/assets"
	"github.com/pergola-sim/pergola/server/homefile"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/rendering"
	"github.com/pergola-sim/pergola/server/resource"
	"github.com/pergola-sim/pergola/server/sdf"
)

// Studio makes thumbnails, and keeps them in the user's cache folder. It never downloads.
type Studio struct {
	Getenv  func(string) string
	Engine  rendering.Factory
	Version string
	// Report gets a note for each world that has no picture.
	Report problem.Reporter
}

// Order asks for a world's thumbnail. Done is called on the studio's goroutine.
type Order struct {
	World World
	Done  func(image.Image)
}

// Serve fills orders until ctx ends. Those that are in the cache go first. The others wait
// for settled to close, so that drawing them does not hold up the start of the program.
func (s Studio) Serve(ctx context.Context, orders <-chan Order, settled <-chan struct{}) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	easel := &easel{factory: s.Engine}
	defer easel.close()
	var undrawn []Order
	for ctx.Err() == nil {
		var ready <-chan struct{}
		if len(undrawn) > 0 && len(orders) == 0 {
			ready = settled
		}
		select {
		case <-ctx.Done():
		case order := <-orders:
			if picture := s.cached(order.World); picture != nil {
				order.Done(picture)
			} else {
				undrawn = append(undrawn, order)
			}
		case <-ready:
			order := undrawn[0]
			undrawn = undrawn[1:]
			if picture, err := s.draw(easel, order.World); err != nil {
				s.Report(problem.Place{}.Notef("%s has no thumbnail: %v", order.World.Name, err))
			} else {
				s.keep(order.World, picture)
				order.Done(picture)
			}
		}
	}
}

func (s Studio) draw(easel *easel, world World) (picture image.Image, err error) {
	defer func() {
		if cause := recover(); cause != nil { // A picture is not worth the program.
			err = fmt.Errorf("%v", cause)
		}
	}()
	loader := sdf.Loader{Finder: resource.NewFinder(s.Getenv)}
	document, problems := load(loader, world.File)
	if err := problems.Err(); err != nil {
		return nil, err
	}
	if document.World != nil {
		return easel.draw(document.World)
	}
	empty, problems := load(loader, emptyExample)
	if err := problems.Err(); err != nil {
		return nil, err
	}
	if document.Model != nil {
		empty.World.Models = append(empty.World.Models, document.Model)
	}
	return easel.draw(empty.World)
}

func load(loader sdf.Loader, file string) (*sdf.Document, problem.List) {
	if filepath.IsAbs(file) {
		return loader.Load(file)
	}
	text, _ := assets.World(file)
	return loader.Parse(text, file)
}

// cachePath returns the start of the name that all of a world's thumbnails have, and the name of its present one.
func (s Studio) cachePath(world World) (stem, path string) {
	folder := s.Getenv("XDG_CACHE_HOME")
	if home := cmp.Or(s.Getenv("HOME"), s.Getenv("USERPROFILE")); folder == "" && home != "" {
		folder = filepath.Join(home, ".cache")
	}
	if folder == "" {
		return "", ""
	}
	text, _ := assets.World(world.File)
	if info, err := os.Stat(world.File); filepath.IsAbs(world.File) && err == nil && info.Mode().IsRegular() {
		text, _ = os.ReadFile(world.File) // If it cannot be read, nothing is drawn either.
	}
	name, state := sha256.Sum256([]byte(world.File)), sha256.Sum256(append(text, s.Version...))
	stem = filepath.Join(folder, "pergola", "thumbnails", fmt.Sprintf("%x-", name[:8]))
	return stem, fmt.Sprintf("%s%x.png", stem, state[:8])
}

func (s Studio) cached(world World) image.Image {
	_, path := s.cachePath(world)
	data, _ := os.ReadFile(path)
	if size, err := png.DecodeConfig(bytes.NewReader(data)); err != nil || size.Width != pictureWidth || size.Height != pictureHeight {
		return nil
	}
	picture, _ := png.Decode(bytes.NewReader(data))
	return picture
}

// keep may fail unnoticed: the picture is then drawn again the next time.
func (s Studio) keep(world World, picture image.Image) {
	stem, path := s.cachePath(world)
	var data bytes.Buffer
	if path == "" || png.Encode(&data, picture) != nil {
		return
	}
	outdated, _ := filepath.Glob(stem + "*.png")
	for _, old := range outdated {
		_ = os.Remove(old)
	}
	_ = homefile.Replace(path, data.Bytes())
}
