package render

import (
	"context"
	"fmt"
	"runtime"
	"time"

	"github.com/pergola-sim/pergola/render/internal/draw"
	"github.com/pergola-sim/pergola/server/state"
)

const (
	viewSamples = 4
	// shortestFrame keeps a view from drawing more pictures than a screen shows.
	shortestFrame = time.Second / 60
)

// viewThread is the state that only a view's own thread touches.
type viewThread struct {
	*View
	// renderer is nil if there is no OpenGL.
	renderer *draw.Renderer
	followed *state.Subscription
	drawn    subject
	// failure is the error last reported, until a picture succeeds.
	failure string
}

// subject is all that a picture depends on.
type subject struct {
	camera  draw.Camera
	look    Look
	version uint64
}

func (v *View) run(ctx context.Context) {
	defer close(v.done)
	// The thread is never unlocked, so it ends with the goroutine, driver state and all.
	runtime.LockOSThread()
	t := viewThread{View: v}
	t.guard(ctx, func() error { return t.open(ctx) })
	if t.renderer != nil {
		defer t.renderer.Close()
	}
	pace := time.NewTimer(0)
	defer pace.Stop()
	for t.waitForChange(ctx) {
		pace.Reset(shortestFrame)
		t.guard(ctx, t.refresh)
		select {
		case <-pace.C:
		case <-ctx.Done():
		}
	}
}

func (t *viewThread) open(ctx context.Context) (err error) {
	if t.renderer, err = draw.New(ctx, t.config.UIThread, 1); err != nil {
		return err
	}
	return t.renderer.WarmUp(draw.Look{Grid: true, Overlays: true, Samples: viewSamples, Interactive: true})
}

// waitForChange reports false once the view is closed.
func (t *viewThread) waitForChange(ctx context.Context) bool {
	var updated <-chan struct{}
	if t.followed != nil {
		updated = t.followed.Ready()
	}
	select {
	case <-t.wake:
	case <-updated:
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// guard reports the error or the panic of some work.
func (t *viewThread) guard(ctx context.Context, work func() error) {
	var err error
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the 3D view failed: %v", cause)
		}
		if err != nil && err.Error() != t.failure && ctx.Err() == nil && t.config.Failed != nil {
			t.failure = err.Error()
			t.config.Failed(err)
		}
	}()
	err = work()
}

// refresh draws a picture if it would differ from the last.
func (t *viewThread) refresh() error {
	wanted := t.current()
	t.updateScene(wanted)
	next := subject{wanted.sizedCamera(), wanted.look, t.scene.Version}
	if t.renderer == nil || wanted.width <= 0 || wanted.height <= 0 || next == t.drawn {
		return nil
	}
	t.drawn = subject{}
	if err := t.renderer.Check(next.camera); err != nil {
		return err
	}
	look := draw.Look{
		Ambient: next.look.Ambient, Background: next.look.Background,
		Sky: next.look.Sky || t.scene.Settings.Sky, Grid: next.look.Grid,
		Overlays: true, Samples: viewSamples, Interactive: true,
	}
	if err := t.renderer.Color(t.scene, next.camera, look, t.frames.canvas(wanted.width, wanted.height).Pix); err != nil {
		return err
	}
	t.drawn, t.failure = next, ""
	t.frames.publish()
	if t.config.Frame != nil {
		t.config.Frame()
	}
	return nil
}

func (t *viewThread) updateScene(wanted settings) {
	t.sceneLock.Lock()
	defer t.sceneLock.Unlock()
	if wanted.subscription != t.followed {
		t.followed = wanted.subscription
		t.scene.Clear()
	}
	if t.followed != nil {
		if update := t.followed.Take(); update != nil {
			t.scene.Apply(update.Delta)
		}
	}
	t.scene.SetGhost(wanted.ghost.Model, wanted.ghost.Light, wanted.ghost.Pose)
}
