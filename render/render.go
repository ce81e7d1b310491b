// Package render draws the simulated world with g3n, for the window's 3D view
// ([View]) and for camera sensors ([Register]).
//
// Each view and each sensor engine has its own thread, offscreen OpenGL context
// and copy of the scene. On Linux none of them needs a display or a graphics
// card. Nothing touches OpenGL until one is made.
package render

import (
	"github.com/pergola-sim/pergola/server/rendering"
	"github.com/pergola-sim/pergola/server/system"
)

// Register adds the render engine for camera sensors, under its own name, g3n,
// and those of Gazebo's engines. It draws through EGL, and so on Linux only.
func Register(registry *system.Registry) { RegisterWithWindow(nil)(registry) }

// RegisterWithWindow returns a function like [Register], whose engine falls back
// to a hidden window where EGL fails or does not exist. uiThread is as in [ViewConfig].
func RegisterWithWindow(uiThread func(func())) func(*system.Registry) {
	return func(registry *system.Registry) {
		factory := func(options rendering.Options) (rendering.Engine, error) { return newEngine(options, uiThread) }
		registry.AddRenderEngine(factory, "g3n", "ogre2", "ogre")
	}
}
