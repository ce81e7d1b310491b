package render

import (
	"fmt"
	"image"

	"github.com/pergola-sim/pergola/render/internal/draw"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/rendering"
)

// largestGuestSide keeps the memory for a picture within reason.
const largestGuestSide = 16384

// guest is another render engine, which draws a view's pictures in place of g3n.
// After it has failed once, it is asked for nothing more.
type guest struct {
	factory rendering.Factory
	engine  rendering.Engine
	failure error
	// version counts the changes that it has been given, any of which may show.
	version uint64
}

// use makes the engine if need be, and does some work with it.
func (g *guest) use(options rendering.Options, work func() error) {
	if g.failure != nil {
		return
	}
	defer func() {
		if cause := recover(); cause != nil {
			g.failure = fmt.Errorf("the render engine was switched off after a panic: %v", cause)
		}
	}()
	if g.engine == nil {
		if g.engine, g.failure = g.factory(options); g.failure != nil {
			g.engine = nil
			return
		}
	}
	g.failure = work()
}

func (g *guest) apply(options rendering.Options, delta *ecs.Delta) {
	g.version++
	g.use(options, func() error {
		g.engine.Apply(delta)
		return nil
	})
}

func (g *guest) render(options rendering.Options, camera draw.Camera, canvas *image.RGBA) error {
	g.use(options, func() error {
		frame, err := g.engine.Render(pinhole(camera))
		if err != nil {
			return err
		}
		if count := camera.Width * camera.Height; len(frame.Color) != 3*count {
			return fmt.Errorf("the render engine gave %d bytes for a picture of %dx%d pixels, which has %d", len(frame.Color), camera.Width, camera.Height, 3*count)
		}
		for i := range len(frame.Color) / 3 {
			*(*[4]byte)(canvas.Pix[4*i:]) = [4]byte{frame.Color[3*i], frame.Color[3*i+1], frame.Color[3*i+2], 0xff}
		}
		return nil
	})
	return g.failure
}

func (g *guest) close() {
	if g.engine != nil {
		g.failure = nil
		g.use(rendering.Options{}, func() error {
			g.engine.Close()
			return nil
		})
	}
}

// pinhole stands in for an orthographic camera with a long lens from far behind it.
func pinhole(c draw.Camera) rendering.Camera {
	const widthsBehind = 500
	camera := rendering.Camera{
		Pose: c.Pose, Width: c.Width, Height: c.Height, Fx: c.Fx, Fy: c.Fy, Cx: c.Cx, Cy: c.Cy,
		Near: c.Near, Far: c.Far, VisibilityMask: c.Mask, AntiAliasing: viewSamples, Color: true,
	}
	if c.Orthographic {
		behind := widthsBehind * float64(c.Width) / c.Fx
		_, forward := c.Ray(c.Cx, c.Cy)
		camera.Pose.Position = c.Pose.Position.AddScaled(forward, -behind)
		camera.Fx, camera.Fy, camera.Near, camera.Far = c.Fx*behind, c.Fy*behind, c.Near+behind, c.Far+behind
	}
	return camera
}
