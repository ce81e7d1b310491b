package render_test

import (
	"image"
	"math"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pergola-sim/pergola/render"
	"github.com/pergola-sim/pergola/render/internal/stage"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/state"
)

const patience = time.Minute

// screen is a view of a world, 200 by 150 pixels, with the part of a window played by the test.
type screen struct {
	*render.View
	t        testing.TB
	world    *stage.Stage
	feed     state.Feed
	frames   atomic.Int64
	drawn    chan struct{}
	failures chan error
}

func viewCamera(pose spatial.Pose) render.Camera {
	return render.Camera{Pose: pose, HorizontalFOV: math.Pi / 2, Near: 0.01, Far: 1000}
}

// newScreen returns a screen that looks straight down from 10 m, so that a metre of ground is ten pixels.
func newScreen(t testing.TB, world *stage.Stage, uiThread func(func())) *screen {
	needEGL(t)
	s := &screen{t: t, world: world, drawn: make(chan struct{}, 1), failures: make(chan error, 16)}
	s.View = render.NewView(render.ViewConfig{
		Frame: func() {
			s.frames.Add(1)
			select {
			case s.drawn <- struct{}{}:
			default:
			}
		},
		Failed:   func(err error) { s.failures <- err },
		UIThread: uiThread,
	})
	t.Cleanup(s.Close)
	s.SetLook(render.Look{})
	s.SetCamera(viewCamera(posed(0, 0, 10, math.Pi/2, 0)))
	s.Follow(s.feed.Subscribe())
	s.publish()
	s.SetSize(200, 150)
	return s
}

func (s *screen) publish() { s.feed.Publish(s.world.View(), 0) }

// await publishes the world until a picture meets a condition.
func (s *screen) await(what string, holds func(*image.RGBA) bool) *image.RGBA {
	s.t.Helper()
	deadline := time.After(patience)
	for {
		s.publish()
		select {
		case <-s.drawn:
			if frame := s.TakeFrame(); frame != nil && holds(frame) {
				return frame
			}
		case err := <-s.failures:
			s.t.Fatal(err)
		case <-deadline:
			s.t.Fatalf("no picture came with %s", what)
		}
	}
}

func (s *screen) awaitFailure() error {
	s.t.Helper()
	select {
	case err := <-s.failures:
		return err
	case <-time.After(patience):
		s.t.Fatal("no failure was reported")
		return nil
	}
}

func at(frame *image.RGBA, x, y int) [3]byte { return [3]byte(frame.Pix[frame.PixOffset(x, y):]) }

func showing(x, y int, want [3]byte) func(*image.RGBA) bool {
	return func(frame *image.RGBA) bool { return at(frame, x, y) == want }
}

var (
	fullRed   = [3]byte{255, 0, 0}
	fullWhite = [3]byte{255, 255, 255}
	black     = [3]byte{}
)
