package minimalscene

import (
	"image/color"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/render"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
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
}

func newScene(host plugin.Host, view *render.View, background sdf.Color) *scene {
	level := func(value float64) uint8 { return uint8(math.Round(value * math.MaxUint8)) }
	s := &scene{host: host, view: view}
	s.viewport = widgets.NewViewport(color.RGBA{R: level(background.R), G: level(background.G), B: level(background.B), A: math.MaxUint8})
	s.viewport.OnPointer = func(pointer widgets.Pointer) { host.Emit(plugin.ScenePointer{Pointer: pointer}) }
	s.viewport.OnResize = func(width, height int) {
		s.width, s.height = width, height
		view.SetSize(width, height)
	}
	s.content = container.NewStack(s.viewport)
	return s
}

func (s *scene) showFailure(err error) {
	cause := problem.From(err, problem.Place{})[0]
	s.host.Report(cause)
	message := widgets.Message{Level: widgets.Error, Title: "The 3D view cannot be drawn", Body: cause.Message + "\n" + cause.Advice}
	s.content.Objects = []fyne.CanvasObject{widgets.NewBar(theme.ColorNameInputBackground, widgets.NewPlaceholder(icon.Box, message))}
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
