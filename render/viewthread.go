package render

import (
	"context"
	"fmt"
	"runtime"
	"time"

	"github.com/pergola-sim/pergola/render/internal/draw"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/rendering"
	"github.com/pergola-sim/pergola/server/state"
)

const (
	viewSamples = 4
	// viewSizes leaves room for the picture, and for the finer one in which outlines are traced.
	viewSizes = 2
	// shortestFrame keeps a view from drawing more pictures than a screen shows.
	shortestFrame = time.Second / 60
	// restTime is how long a draft stands before it is drawn again in full.
	restTime = 200 * time.Millisecond
)

// viewThread is the state that only a view's own thread touches.
type viewThread struct {
	*View
	// renderer is nil if there is no OpenGL, or if a guest draws.
	renderer *draw.Renderer
	guest    *guest
	followed *state.Subscription
	drawn    subject
	hidings  int
	// drafts is whether full pictures are too slow to follow motion, as on software OpenGL.
	drafts bool
	// rested fires once a draft has stood for restTime. It is nil unless a draft is shown.
	rested <-chan time.Time
	// failure is the error last reported, until a picture succeeds.
	failure string
}

// subject is all that a picture depends on.
type subject struct {
	camera draw.Camera
	look   Look
	ghost  Ghost
	scale  float64
	// version follows the whole scene, and shapes only where its visuals are.
	version, shapes uint64
}

func (v *View) run(ctx context.Context) {
	defer close(v.done)
	// The thread is never unlocked, so it ends with the goroutine, driver state and all.
	runtime.LockOSThread()
	t := viewThread{View: v}
	if v.config.Engine != nil {
		t.guest = &guest{factory: v.config.Engine}
		defer t.guest.close()
	} else {
		t.guard(ctx, func() error { return t.open(ctx) })
	}
	if t.renderer != nil {
		defer t.renderer.Close()
	}
	pace := time.NewTimer(0)
	defer pace.Stop()
	for {
		rested := t.wait(ctx)
		if ctx.Err() != nil {
			return
		}
		pace.Reset(shortestFrame)
		t.guard(ctx, func() error { return t.refresh(rested) })
		select {
		case <-pace.C:
		case <-ctx.Done():
		}
	}
}

func (t *viewThread) open(ctx context.Context) (err error) {
	if t.renderer, err = draw.New(ctx, t.config.UIThread, viewSizes); err != nil {
		return err
	}
	t.drafts = t.renderer.IsSoftware()
	return t.renderer.WarmUp(t.lookFor(Look{Grid: true}, t.drafts))
}

// wait returns when something may have changed, or with true when a draft has stood long enough.
func (t *viewThread) wait(ctx context.Context) (rested bool) {
	var updated <-chan struct{}
	if t.followed != nil {
		updated = t.followed.Ready()
	}
	select {
	case <-t.rested:
		return true
	case <-t.wake:
	case <-updated:
	case <-ctx.Done():
	}
	return false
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
func (t *viewThread) refresh(rested bool) error {
	wanted := t.current()
	if wanted.hidings != t.hidings {
		t.hidings, t.drawn = wanted.hidings, subject{}
	}
	deltas := t.updateScene(wanted)
	if t.guest != nil {
		return t.refreshGuest(wanted, deltas)
	}
	next := subject{wanted.sizedCamera(), wanted.look, wanted.ghost, wanted.scale, t.scene.Version, t.scene.ShadowVersion}
	if t.renderer == nil || wanted.width <= 0 || wanted.height <= 0 || next == t.drawn && !rested {
		return nil
	}
	// A lamp that blinks in a still world gets no draft, or every edge would flicker with it.
	relit := t.drawn
	relit.version = next.version
	still := next == t.drawn || next == relit && t.rested == nil
	return t.drawPicture(next, t.drafts && !still)
}

func (t *viewThread) drawPicture(next subject, draft bool) error {
	t.drawn, t.rested = subject{}, nil
	if err := t.renderer.Check(next.camera); err != nil {
		return err
	}
	canvas := t.frames.canvas(next.camera.Width, next.camera.Height)
	look := t.lookFor(next.look, draft)
	look.Scale = next.scale
	if err := t.renderer.Color(t.scene, next.camera, look, canvas.Pix); err != nil {
		return err
	}
	t.drawn, t.failure = next, ""
	if draft {
		t.rested = time.After(restTime)
	}
	t.publish()
	return nil
}

func (t *viewThread) publish() {
	t.frames.publish()
	if t.config.Frame != nil {
		t.config.Frame()
	}
}

func (t *viewThread) refreshGuest(wanted settings, deltas []*ecs.Delta) error {
	options := rendering.Options{Background: &wanted.look.Background, Ambient: &wanted.look.Ambient, Report: t.config.Report}
	for _, delta := range deltas {
		t.guest.apply(options, delta)
	}
	next := subject{camera: wanted.sizedCamera(), version: t.guest.version}
	if wanted.width <= 0 || wanted.height <= 0 || next == t.drawn || t.guest.failure != nil {
		return t.guest.failure
	}
	t.drawn = subject{}
	if err := next.camera.Check(largestGuestSide); err != nil {
		return err
	}
	if err := t.guest.render(options, next.camera, t.frames.canvas(wanted.width, wanted.height)); err != nil {
		return err
	}
	t.drawn, t.failure = next, ""
	t.publish()
	return nil
}

func (t *viewThread) lookFor(look Look, draft bool) draw.Look {
	return draw.Look{
		Ambient: look.Ambient, Background: look.Background, Sky: look.Sky || t.scene.Settings.Sky, Grid: look.Grid,
		Overlays: true, Samples: viewSamples, SmoothAfter: draft, SoftShadows: !draft, Patch: true,
	}
}

// updateScene returns the changes to the world, for a guest.
func (t *viewThread) updateScene(wanted settings) (deltas []*ecs.Delta) {
	t.sceneLock.Lock()
	defer t.sceneLock.Unlock()
	if wanted.subscription != t.followed {
		t.followed = wanted.subscription
		t.scene.Clear()
		deltas = append(deltas, &ecs.Delta{Whole: true})
	}
	if t.followed != nil {
		if update := t.followed.Take(); update != nil {
			t.scene.Apply(update.Delta)
			deltas = append(deltas, update.Delta)
		}
	}
	t.scene.SetGhost(wanted.ghost.Model, wanted.ghost.Light, wanted.ghost.Pose)
	t.scene.SetOverlays(wanted.overlays)
	return deltas
}
