package minimalscene

import (
	"context"

	"fyne.io/fyne/v2"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/render"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/rendering"
)

// Renderer draws for the plugin. It outlives worlds and reloads, since making an
// OpenGL context and compiling shaders takes longer than all else at the start.
type Renderer struct {
	// Engines may be set until the plugin loads.
	Engines Engines

	view *render.View
	stop context.CancelFunc

	// These belong to the UI thread.
	scene   *scene
	failure error
}

// Start begins to prepare the renderer in the background. There must be a Fyne application.
func Start(ctx context.Context) *Renderer { return start(ctx, nil) }

func start(ctx context.Context, engine rendering.Factory) *Renderer {
	r := &Renderer{}
	ctx, r.stop = context.WithCancel(ctx)
	onUIThread := func(work func()) {
		if ctx.Err() == nil {
			fyne.Do(work)
		}
	}
	r.view = render.NewView(render.ViewConfig{
		Frame:    func() { onUIThread(r.frameReady) },
		Failed:   func(err error) { onUIThread(func() { r.failed(err) }) },
		Report:   func(p problem.Problem) { onUIThread(func() { r.report(p) }) },
		UIThread: fyne.DoAndWait,
		Engine:   engine,
	})
	return r
}

// Register offers the plugin.
func (r *Renderer) Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{
		Filename: "MinimalScene", Title: "3D View", Summary: "Show the world", Group: plugin.ViewGroup,
		Size: fyne.NewSize(640, 480), Main: true, Load: r.load,
	})
}

// Close stops the renderer. It should come before Fyne quits.
func (r *Renderer) Close() {
	r.stop()
	r.view.Close()
}

func (r *Renderer) frameReady() {
	if r.failure != nil && r.scene != nil {
		r.scene.hideFailure()
	}
	r.failure = nil
	if frame := r.view.TakeFrame(); frame != nil && r.scene != nil {
		r.scene.show(frame)
	}
}

func (r *Renderer) report(p problem.Problem) {
	if r.scene != nil {
		r.scene.host.Report(p)
	}
}

func (r *Renderer) failed(err error) {
	r.failure = err
	if r.scene != nil {
		r.scene.showFailure(err)
	}
}
