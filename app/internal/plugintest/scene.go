package plugintest

import (
	"image"
	"slices"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/render/overlay"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/state"
	"github.com/pergola-sim/pergola/widgets"
)

// Scene is a 3D view that draws nothing and remembers what it was told. Whatever
// its camera, the pixel x, y looks straight down at the point x, y of bare ground.
type Scene struct {
	Followed *state.Feed
	Ghost    *plugin.Ghost
	// Host, if set, is told of the camera's moves, and by Point of the pointer's.
	Host plugin.Host
	// Hits are what Pick finds at each point, and Boxes the low and high corners of entities.
	Hits  map[[2]float64]plugin.Hit
	Boxes map[ecs.Entity][2]spatial.Vec3
	Frame *image.RGBA

	camera   plugin.Camera
	gridless bool
	layers   []*plugin.Layer
	shapes   map[*plugin.Layer][]overlay.Shape
	captor   func(widgets.Pointer)
}

// Follow implements plugin.Scene.
func (s *Scene) Follow(feed *state.Feed) { s.Followed = feed }

// Size implements plugin.Scene.
func (*Scene) Size() (width, height int) { return 2, 2 }

// Camera implements plugin.Scene.
func (s *Scene) Camera() plugin.Camera { return s.camera }

// SetCamera implements plugin.Scene.
func (s *Scene) SetCamera(camera plugin.Camera) {
	s.camera = camera
	if s.Host != nil {
		s.Host.Emit(plugin.CameraMoved{})
	}
}

// Ray implements plugin.Scene.
func (*Scene) Ray(x, y float64) (origin, direction spatial.Vec3) {
	return spatial.V(x, y, 5), spatial.V(0, 0, -1)
}

// Pick implements plugin.Scene.
func (s *Scene) Pick(x, y float64) (plugin.Hit, bool) {
	hit, found := s.Hits[[2]float64{x, y}]
	return hit, found
}

// ShowGhost implements plugin.Scene.
func (s *Scene) ShowGhost(ghost plugin.Ghost) { s.Ghost = &ghost }

// HideGhost implements plugin.Scene.
func (s *Scene) HideGhost() { s.Ghost = nil }

// Picture implements plugin.Scene.
func (s *Scene) Picture() *image.RGBA { return s.Frame }

// Project implements plugin.Scene.
func (*Scene) Project(point spatial.Vec3) (x, y float64, ahead bool) { return point.X, point.Y, true }

// Bounds implements plugin.Scene.
func (s *Scene) Bounds(entity ecs.Entity) (low, high spatial.Vec3, found bool) {
	box, found := s.Boxes[entity]
	return box[0], box[1], found
}

// Grid implements plugin.Scene.
func (s *Scene) Grid() bool { return !s.gridless }

// SetGrid implements plugin.Scene.
func (s *Scene) SetGrid(shown bool) { s.gridless = !shown }

// Draw implements plugin.Scene.
func (s *Scene) Draw(layer *plugin.Layer, shapes []overlay.Shape) {
	if s.shapes == nil {
		s.shapes = map[*plugin.Layer][]overlay.Shape{}
	}
	if !slices.Contains(s.layers, layer) {
		s.layers = append(s.layers, layer)
	}
	s.shapes[layer] = shapes
}

// Shapes returns what all the layers show.
func (s *Scene) Shapes() (all []overlay.Shape) {
	for _, layer := range s.layers {
		all = append(all, s.shapes[layer]...)
	}
	return all
}

// ShapesOf returns the shapes of one form that a scene shows.
func ShapesOf[F overlay.Form](s *Scene) []overlay.Shape {
	return slices.DeleteFunc(s.Shapes(), func(shape overlay.Shape) bool {
		_, matches := shape.Form.(F)
		return !matches
	})
}

// Capture implements plugin.Scene.
func (s *Scene) Capture(handle func(widgets.Pointer)) bool {
	if s.captor != nil {
		return false
	}
	s.captor = handle
	return true
}

// Point does what the mouse would: it gives an event to the plugin that captured the press, or else to all.
func (s *Scene) Point(pointer widgets.Pointer) {
	if pointer.Action == widgets.Press {
		s.captor = nil
	}
	if s.captor != nil && slices.Contains([]widgets.PointerAction{widgets.Drag, widgets.Release, widgets.Click}, pointer.Action) {
		s.captor(pointer)
		return
	}
	s.Host.Emit(plugin.ScenePointer{Pointer: pointer})
}

// ShareScene gives the plugins a 3D view that draws nothing.
func (f *Fixture) ShareScene() *Scene {
	scene := &Scene{Host: f.Host()}
	scene.Host.ShareScene(scene)
	return scene
}
