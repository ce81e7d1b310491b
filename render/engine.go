package render

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/pergola-sim/pergola/render/internal/draw"
	"github.com/pergola-sim/pergola/render/internal/scene"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/rendering"
)

const (
	// sensorSizes is how many sizes of camera can take turns without memory being remade.
	sensorSizes = 8
	// uiPatience is how long to wait for a UI thread, which may have ended, to make a hidden window.
	uiPatience = 10 * time.Second
)

// engine draws for camera sensors.
type engine struct {
	options  rendering.Options
	renderer *draw.Renderer
	scene    *scene.Scene
	rgba     []byte
}

func newEngine(options rendering.Options, uiThread func(func())) (rendering.Engine, error) {
	if options.Headless {
		uiThread = nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), uiPatience)
	defer cancel()
	renderer, err := draw.New(ctx, uiThread, sensorSizes)
	if err != nil {
		return nil, err
	}
	return &engine{options: options, renderer: renderer, scene: scene.New(scene.Options{Report: options.Report})}, nil
}

func (e *engine) Apply(delta *ecs.Delta) { e.scene.Apply(delta) }

func (e *engine) Close() { e.renderer.Close() }

func (e *engine) Render(c rendering.Camera) (frame rendering.Frame, err error) {
	camera := draw.Camera{
		Pose: c.Pose, Width: c.Width, Height: c.Height,
		Fx: c.Fx, Fy: c.Fy, Cx: c.Cx, Cy: c.Cy, Skew: c.Skew,
		Near: c.Near, Far: c.Far, Mask: c.VisibilityMask,
	}
	if err := e.renderer.Check(camera); err != nil {
		return rendering.Frame{}, err
	}
	if c.Color {
		if frame.Color, err = e.color(camera, c.AntiAliasing); err != nil {
			return rendering.Frame{}, err
		}
	}
	if c.Depth {
		frame.Depth = make([]float32, c.Width*c.Height)
		if err := e.renderer.Depth(e.scene, camera, frame.Depth); err != nil {
			return rendering.Frame{}, err
		}
	}
	return frame, nil
}

func (e *engine) color(camera draw.Camera, samples int) ([]byte, error) {
	settings := &e.scene.Settings
	look := draw.Look{
		Ambient:    *cmp.Or(e.options.Ambient, &settings.Ambient),
		Background: *cmp.Or(e.options.Background, &settings.Background),
		Sky:        settings.Sky,
		Samples:    samples,
		Patch:      true,
	}
	// Drivers copy four channels as they are, and convert to three far more slowly than this.
	count := camera.Width * camera.Height
	e.rgba = slices.Grow(e.rgba[:0], 4*count)[:4*count]
	if err := e.renderer.Color(e.scene, camera, look, e.rgba); err != nil {
		return nil, err
	}
	rgb := make([]byte, 3*count)
	for i := range count {
		*(*[3]byte)(rgb[3*i:]) = [3]byte(e.rgba[4*i:])
	}
	return rgb, nil
}
