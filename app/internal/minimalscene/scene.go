package minimalscene

import (
	"image"
	"image/color"
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/render"
	"github.com/pergola-sim/pergola/render/overlay"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/state"
	"github.com/pergola-sim/pergola/widgets"
	"github.com/pergola-sim/pergola/widgets/icon"
)

// scene joins a viewport to the renderer, and is the plugin.Scene of the others.
type scene struct {
	host          plugin.Host
	view          *render.View
	viewport      *widgets.Viewport
	content       *fyne.Container
	camera        plugin.Camera
	width, height int
	look          render.Look
	frame         *image.RGBA
	layers        []*plugin.Layer
	shapes        [][]overlay.Shape
	// failure is what was reported of the pictures that cannot be drawn.
	failure problem.List
	// captor has the pointer from a press until the next.
	captor func(widgets.Pointer)
}

func newScene(host plugin.Host, view *render.View, look render.Look) *scene {
	background := look.Background
	level := func(value float64) uint8 { return uint8(math.Round(value * math.MaxUint8)) }
	s := &scene{host: host, view: view, look: look}
	s.viewport = widgets.NewViewport(color.RGBA{R: level(background.R), G: level(background.G), B: level(background.B), A: math.MaxUint8})
	s.viewport.OnPointer = s.point
	s.viewport.OnResize = func(width, height int) {
		s.width, s.height = width, height
		view.SetSize(width, height)
		if canvas := host.Window().Canvas(); canvas != nil {
			pixels, _ := canvas.PixelCoordinateForPosition(fyne.NewPos(1000, 0))
			view.SetScale(float64(pixels) / 1000)
		}
		host.Do(func() { host.Emit(plugin.CameraMoved{}) }) // Not now, as Fyne is painting.
	}
	s.content = container.NewStack(s.viewport)
	return s
}

func (s *scene) showFailure(err error) {
	cause := problem.From(err, problem.Place{})[0]
	s.failure.Add(cause)
	s.host.Report(cause)
	message := widgets.Message{Level: widgets.Error, Title: "The 3D view cannot be drawn", Body: cause.Message + "\n" + cause.Advice}
	// The viewport stays beneath, as only a view that knows its size can recover.
	s.content.Objects = []fyne.CanvasObject{s.viewport, widgets.NewBar(theme.ColorNameInputBackground, widgets.NewPlaceholder(icon.Box, message))}
	s.content.Refresh()
}

func (s *scene) hideFailure() {
	s.host.Forget(s.failure)
	s.failure, s.content.Objects = nil, []fyne.CanvasObject{s.viewport}
	s.content.Refresh()
}

func (s *scene) Follow(feed *state.Feed) {
	if feed == nil {
		s.view.Follow(nil)
		return
	}
	s.view.Follow(feed.Subscribe())
}

func (s *scene) SetCamera(camera plugin.Camera) {
	s.camera = camera
	s.view.SetCamera(render.Camera(camera))
	s.host.Emit(plugin.CameraMoved{})
}

func (s *scene) Pick(x, y float64) (plugin.Hit, bool) {
	hit, found := s.view.Pick(x, y)
	return plugin.Hit{Visual: hit.Visual, Model: hit.Model, Point: hit.Point, Normal: hit.Normal}, found
}

func (s *scene) Size() (width, height int)                         { return s.width, s.height }
func (s *scene) Camera() plugin.Camera                             { return s.camera }
func (s *scene) Ray(x, y float64) (origin, direction spatial.Vec3) { return s.view.Ray(x, y) }
func (s *scene) ShowGhost(ghost plugin.Ghost)                      { s.view.ShowGhost(render.Ghost(ghost)) }
func (s *scene) HideGhost()                                        { s.view.HideGhost() }

func (s *scene) Project(point spatial.Vec3) (x, y float64, ahead bool) { return s.view.Project(point) }

func (s *scene) Bounds(entity ecs.Entity) (low, high spatial.Vec3, found bool) {
	return s.view.Bounds(entity)
}

func (s *scene) Grid() bool { return s.look.Grid }

func (s *scene) SetGrid(shown bool) {
	s.look.Grid = shown
	s.view.SetLook(s.look)
}

func (s *scene) show(frame *image.RGBA) {
	s.frame = frame
	s.viewport.SetFrame(frame)
}

func (s *scene) Picture() *image.RGBA {
	if s.frame == nil {
		return nil
	}
	return &image.RGBA{Pix: slices.Clone(s.frame.Pix), Stride: s.frame.Stride, Rect: s.frame.Rect}
}

func (s *scene) Draw(layer *plugin.Layer, shapes []overlay.Shape) {
	at := slices.Index(s.layers, layer)
	switch {
	case at < 0 && len(shapes) == 0:
		return
	case at < 0:
		s.layers, s.shapes = append(s.layers, layer), append(s.shapes, shapes)
	case len(shapes) == 0:
		s.layers, s.shapes = slices.Delete(s.layers, at, at+1), slices.Delete(s.shapes, at, at+1)
	default:
		s.shapes[at] = shapes
	}
	s.view.SetOverlays(s.shapes...)
}

func (s *scene) Capture(handle func(widgets.Pointer)) bool {
	if s.captor != nil {
		return false
	}
	s.captor = handle
	return true
}

func (s *scene) point(pointer widgets.Pointer) {
	switch pointer.Action {
	case widgets.Press:
		s.captor = nil
	case widgets.Drag, widgets.Release, widgets.Click:
		if captor := s.captor; captor != nil {
			s.captor = nil // If it panics, its plugin is switched off, and it must not be called again.
			captor(pointer)
			s.captor = captor
			return
		}
	default:
	}
	s.host.Emit(plugin.ScenePointer{Pointer: pointer})
}
