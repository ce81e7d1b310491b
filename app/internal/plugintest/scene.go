package plugintest

import (
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/state"
)

// Scene is a 3D view that draws nothing and remembers what it was told. Whatever
// its camera, the pixel x, y looks straight down at the point x, y of bare ground.
type Scene struct {
	Followed *state.Feed
	Ghost    *plugin.Ghost
	camera   plugin.Camera
}

// Follow implements plugin.Scene.
func (s *Scene) Follow(feed *state.Feed) { s.Followed = feed }

// Size implements plugin.Scene.
func (*Scene) Size() (width, height int) { return 2, 2 }

// Camera implements plugin.Scene.
func (s *Scene) Camera() plugin.Camera { return s.camera }

// SetCamera implements plugin.Scene.
func (s *Scene) SetCamera(camera plugin.Camera) { s.camera = camera }

// Ray implements plugin.Scene.
func (*Scene) Ray(x, y float64) (origin, direction spatial.Vec3) {
	return spatial.V(x, y, 5), spatial.V(0, 0, -1)
}

// Pick implements plugin.Scene.
func (*Scene) Pick(_, _ float64) (plugin.Hit, bool) { return plugin.Hit{}, false }

// ShowGhost implements plugin.Scene.
func (s *Scene) ShowGhost(ghost plugin.Ghost) { s.Ghost = &ghost }

// HideGhost implements plugin.Scene.
func (s *Scene) HideGhost() { s.Ghost = nil }
