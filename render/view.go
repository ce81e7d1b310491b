package render

import (
	"context"
	"image"
	"math"
	"slices"
	"sync"

	"github.com/pergola-sim/pergola/render/internal/draw"
	"github.com/pergola-sim/pergola/render/internal/scene"
	"github.com/pergola-sim/pergola/render/overlay"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/rendering"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/state"
)

// ViewConfig connects a view to its window. Any function may be nil.
type ViewConfig struct {
	// Frame says that [View.TakeFrame] has a new picture. Like Failed, it is called
	// on the view's thread, and must not wait for a thread that may call [View.Close].
	Frame func()
	// Failed reports that there is no OpenGL, and what to install, or that a picture
	// could not be drawn. An error is not repeated while it lasts.
	Failed func(error)
	// Report receives warnings about what is drawn all the same, such as a damaged texture.
	Report problem.Reporter
	// UIThread runs a function on the program's UI thread and waits for it. It is
	// used to make a hidden window, where there is no EGL to draw through.
	UIThread func(func())
	// Engine, unless it is nil, draws the pictures in place of g3n. They then have
	// no grid, ghost or overlays, and keep the colours that the look first had.
	Engine rendering.Factory
}

// Look is what a view adds to the world. Shadows and fog are the world's own.
type Look struct {
	Ambient, Background sdf.Color
	Grid                bool
	// Sky draws a sky even if the world has none.
	Sky bool
}

// Ghost is a translucent preview of a model or a light that is about to be placed.
type Ghost struct {
	Model *sdf.Model
	Light *sdf.Light
	// Pose is in the world frame, and replaces that of the model or light.
	Pose spatial.Pose
}

// View draws pictures of a world for a window, on a thread of its own, and only
// when something has changed. Its methods may be called from any goroutine, and
// none but Close waits for drawing.
type View struct {
	config ViewConfig
	frames frames
	wake   chan struct{}
	cancel context.CancelFunc
	done   chan struct{}

	settingsLock sync.Mutex
	settings     settings

	// sceneLock keeps Pick from a scene that is changing. The view's thread, which
	// alone changes it, draws without the lock.
	sceneLock sync.RWMutex
	scene     *scene.Scene
}

// settings is all that the window has asked for.
type settings struct {
	width, height int
	look          Look
	camera        Camera
	ghost         Ghost
	subscription  *state.Subscription
	overlays      [][]overlay.Shape
	scale         float64
	// hidings counts the times that the size was set to nothing, after which a picture is owed.
	hidings int
}

func (s settings) sizedCamera() draw.Camera { return s.camera.sized(max(s.width, 1), max(s.height, 1)) }

// NewView starts a view, which at once opens its context and compiles its
// shaders. Make it before the world has loaded, and the two overlap.
func NewView(config ViewConfig) *View {
	ctx, cancel := context.WithCancel(context.Background())
	grey := sdf.Color{R: 0.3, G: 0.3, B: 0.3, A: 1}
	v := &View{
		config: config,
		wake:   make(chan struct{}, 1),
		cancel: cancel,
		done:   make(chan struct{}),
		scene:  scene.New(scene.Options{Report: config.Report, MatteDefault: true}),
		settings: settings{
			scale:  1,
			look:   Look{Ambient: grey, Background: grey},
			camera: Camera{Pose: spatial.At(0, 0, 5), HorizontalFOV: math.Pi / 2, Near: 0.01, Far: 1000},
		},
	}
	go v.run(ctx)
	return v
}

// Follow empties the view and shows the world of a subscription, which must be
// new. The view closes it when done. With nil the view stays empty.
func (v *View) Follow(subscription *state.Subscription) {
	v.change(func(s *settings) {
		if s.subscription != nil && s.subscription != subscription {
			s.subscription.Close()
		}
		s.subscription = subscription
	})
}

// SetSize sets the size of the pictures in device pixels. Nothing is drawn while either side is zero,
// and a picture follows even if all else is then as it was.
func (v *View) SetSize(width, height int) {
	v.change(func(s *settings) {
		if s.width, s.height = width, height; width <= 0 || height <= 0 {
			s.hidings++
		}
	})
}

// SetLook sets the ambient light, the background, the grid and the sky.
func (v *View) SetLook(look Look) { v.change(func(s *settings) { s.look = look }) }

// SetCamera sets where the view looks from.
func (v *View) SetCamera(camera Camera) { v.change(func(s *settings) { s.camera = camera }) }

// ShowGhost shows a ghost in place of any other. Moving one costs next to nothing.
func (v *View) ShowGhost(ghost Ghost) { v.change(func(s *settings) { s.ghost = ghost }) }

// HideGhost takes the ghost away.
func (v *View) HideGhost() { v.ShowGhost(Ghost{}) }

// SetOverlays replaces the layers of shapes that are drawn over the world. No layer
// may change afterwards. One that was given the last time as well costs nothing.
func (v *View) SetOverlays(layers ...[]overlay.Shape) {
	v.change(func(s *settings) { s.overlays = slices.Clone(layers) })
}

// SetScale sets how many device pixels make a unit of an overlay's widths and sizes.
func (v *View) SetScale(scale float64) { v.change(func(s *settings) { s.scale = scale }) }

// TakeFrame returns the newest picture, which is opaque, or nil if there has been
// none since the last call. It is the caller's until TakeFrame returns another.
func (v *View) TakeFrame() *image.RGBA { return v.frames.take() }

// Close ends the view's thread and waits for it. It never waits for the UI thread.
func (v *View) Close() {
	v.cancel()
	<-v.done
	v.Follow(nil)
}

func (v *View) change(edit func(*settings)) {
	v.settingsLock.Lock()
	defer v.settingsLock.Unlock()
	edit(&v.settings)
	select {
	case v.wake <- struct{}{}:
	default:
	}
}

func (v *View) current() settings {
	v.settingsLock.Lock()
	defer v.settingsLock.Unlock()
	return v.settings
}
