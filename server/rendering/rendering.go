// Package rendering is the contract between the Sensors system and a render engine.
package rendering

import (
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// Options are fixed when an engine is made.
type Options struct {
	// Background and Ambient, if set, replace those of the world's Scene component.
	Background, Ambient *sdf.Color
	// Headless asks for an engine that opens no window, not even a hidden one.
	Headless bool
	// Report, which may be nil, receives warnings such as a damaged texture, on the engine's goroutine.
	Report problem.Reporter
}

// Factory makes an engine with an empty scene. It is called on a goroutine that
// is locked to its thread, and only that goroutine uses the engine. Its error
// says why there is no engine and what to install.
type Factory func(Options) (Engine, error)

// Engine draws a copy of the world.
type Engine interface {
	// Apply brings the scene up to date. Deltas come in order, the first one whole.
	Apply(*ecs.Delta)
	// Render draws what a camera sees. The caller owns the frame.
	Render(Camera) (Frame, error)
	// Close frees all that the engine holds.
	Close()
}

// Camera is a pinhole camera.
type Camera struct {
	// Pose is in the world frame. The camera looks along its +X, with +Z up.
	Pose          spatial.Pose
	Width, Height int
	// A point at (x, y, z) in the camera's frame is seen at u = Cx - (Fx·y + Skew·z)/x
	// and v = Cy - Fy·z/x, where the top left pixel spans (0, 0) to (1, 1).
	Fx, Fy, Cx, Cy, Skew float64
	Near, Far            float64
	// A visual is drawn if its flags share a bit with VisibilityMask.
	VisibilityMask uint32
	// AntiAliasing is the samples per pixel wanted for colour. Depth is never blended.
	AntiAliasing int
	// Color and Depth say which parts of the frame are wanted.
	Color, Depth bool
}

// Frame is a picture, row by row from the top left.
type Frame struct {
	// Color has three bytes to a pixel: red, green and blue, in sRGB.
	Color []byte
	// Depth is the distance along the camera's +X in metres, or +Inf where nothing is seen.
	Depth []float32
}
