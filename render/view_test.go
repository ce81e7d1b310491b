package render_test

import (
	"bytes"
	"image"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/pergola-sim/pergola/render"
	"github.com/pergola-sim/pergola/render/internal/stage"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

func worldWithBox() (*stage.Stage, stage.Prop) {
	world := stage.New()
	return world, world.Add(stage.Box(1, 1, 1), spatial.Identity(), unlit(red))
}

func TestViewFollowsTheWorld(t *testing.T) {
	others := goleak.IgnoreCurrent()
	world, box := worldWithBox()
	s := newScreen(t, world, nil)
	s.await("the box", showing(100, 75, fullRed))
	component.Pose.Set(&world.Store, box.Model, spatial.At(3, 5, 0))
	moved := s.await("the box moved", showing(50, 45, fullRed))
	wantGrey(t, "where the box was", at(moved, 100, 75), 0)

	s.Follow(nil)
	s.await("no world", showing(50, 45, black))
	s.world, _ = worldWithBox()
	s.Follow(s.feed.Subscribe())
	s.await("another world", showing(100, 75, fullRed))

	s.Close()
	if s.publish(); s.feed.HasSubscribers() {
		t.Error("a subscription was left open")
	}
	goleak.VerifyNone(t, others)
}

func TestViewDrawsOnlyWhatWouldLookDifferent(t *testing.T) {
	world, box := worldWithBox()
	s := newScreen(t, world, nil)
	s.await("the box", showing(100, 75, fullRed))
	before := s.frames.Load()
	for range 20 {
		component.Pose.Set(&world.Store, box.Model, spatial.Identity())
		component.Name.Set(&world.Store, box.Model, "renamed")
		s.SetSize(200, 150)
		s.SetLook(render.Look{})
		s.HideGhost()
		s.publish()
		time.Sleep(25 * time.Millisecond) // This gives a needless picture its chance.
	}
	// One picture may replace a draft.
	if drawn := s.frames.Load() - before; drawn > 1 {
		t.Errorf("%d pictures were drawn though nothing changed", drawn)
	}
}

func TestStillViewGetsSoftShadows(t *testing.T) {
	world := stage.New()
	world.AddLight(stage.Sun(spatial.V(0, 1, -0.5)))
	world.AddGround(white)
	world.Add(stage.Box(6, 1, 2), spatial.At(0, 0, 1), white)
	newScreen(t, world, nil).await("a shadow that fades over three pixels", func(frame *image.RGBA) bool {
		var partly int
		for x := 48; x < 62; x++ {
			if share := decode(at(frame, x, 75)[0]) / decode(at(frame, 45, 75)[0]); share > 0.005 && share < 0.97 {
				partly++
			}
		}
		return partly >= 3
	})
}

func TestTakenFrameIsLeftAloneAndBuffersAreReused(t *testing.T) {
	s := newScreen(t, stage.New(), nil)
	held := s.await("nothing", showing(0, 0, black))
	kept := slices.Clone(held.Pix)
	for i := range 5 {
		s.SetLook(render.Look{Background: stage.Grey(float64(i+1) / 5)})
		<-s.drawn
	}
	if !bytes.Equal(held.Pix, kept) {
		t.Error("a frame changed while the window held it")
	}
	buffers := make(map[*image.RGBA]bool)
	for i := range 10 {
		s.SetLook(render.Look{Background: stage.Grey(float64(i % 2))})
		buffers[s.await("another background", showing(0, 0, [...][3]byte{black, fullWhite}[i%2]))] = true
	}
	if len(buffers) > 3 {
		t.Errorf("ten frames took %d buffers", len(buffers))
	}
	s.SetSize(31, 17)
	s.await("the new size", func(frame *image.RGBA) bool { return frame.Rect == image.Rect(0, 0, 31, 17) })
}

func TestGridIsCrispOnTheGroundAndHiddenByThings(t *testing.T) {
	world, _ := worldWithBox()
	world.AddGround(unlit(stage.Grey(1)))
	s := newScreen(t, world, nil)
	// The half pixel puts the lines through the middle of pixels.
	s.SetCamera(viewCamera(posed(0.05, 0.05, 10, math.Pi/2, 0)))
	s.SetLook(render.Look{Grid: true})
	frame := s.await("a grid", func(frame *image.RGBA) bool { return at(frame, 20, 20)[0] > 0 && at(frame, 20, 20)[0] < 200 })
	if !frame.Opaque() {
		t.Error("the frame is not opaque")
	}
	line := at(frame, 20, 20)[0]
	for y := 10; y < 60; y++ {
		if y%10 == 5 {
			continue // Another line crosses here.
		}
		wantNear(t, "a line", float64(at(frame, 20, y)[0]), float64(line), 3)
		wantNear(t, "the ground beside it", float64(min(at(frame, 19, y)[0], at(frame, 21, y)[0])), 255, 3)
	}
	wantLight(t, "the box over a crossing", at(frame, 100, 75), 1, 0, 0)
}

func TestGridHasNoGapsAtAGrazingAngle(t *testing.T) {
	world := stage.New()
	world.AddGround(unlit(stage.Grey(1)))
	s := newScreen(t, world, nil)
	s.SetSize(201, 150)
	s.SetCamera(viewCamera(posed(-9, 0, 0.4, 0, 0)))
	s.SetLook(render.Look{Grid: true})
	frame := s.await("a grid", func(frame *image.RGBA) bool {
		return frame.Rect.Dx() == 201 && at(frame, 0, 0) == black && at(frame, 100, 149)[0] < 200
	})
	for y := 78; y < 150; y++ {
		if level := at(frame, 100, y)[0]; level > 200 {
			t.Errorf("the line straight ahead is %d in row %d", level, y)
		}
	}
}

func TestViewHasSmoothEdges(t *testing.T) {
	world := stage.New()
	world.Add(stage.Box(40, 10, 0.01), posed(0, 0, 0, 0, 0.15), unlit(stage.Grey(1)))
	frame := newScreen(t, world, nil).await("a slanted band", showing(100, 75, fullWhite))
	for y := 20; y < 130; y++ {
		var covered float64
		for x := range 100 {
			covered += decode(at(frame, x, y)[0])
		}
		// Without smoothing this would be off by up to half a pixel.
		wantNear(t, "the width of the band's left half", covered, 50.025/math.Cos(0.15)+(74.5-float64(y))*math.Tan(0.15), 0.25)
	}
}

func TestGhostIsTranslucentAndNotPartOfTheWorld(t *testing.T) {
	world := stage.New()
	world.AddLight(stage.Sun(spatial.V(0, 1, -1)))
	ground := world.AddGround(white)
	s := newScreen(t, world, nil)
	bare := at(s.await("the ground", func(frame *image.RGBA) bool { return at(frame, 0, 0) != black }), 50, 75)

	model := stage.Model(stage.Box(1, 1, 1), spatial.At(7, 7, 7), stage.Matte(stage.Grey(0)))
	s.ShowGhost(render.Ghost{Model: model, Pose: spatial.At(0, 3, 2)})
	frame := s.await("the ghost", func(frame *image.RGBA) bool { return at(frame, 62, 75)[0] < 150 })
	wantNear(t, "the ground through the ghost", decode(at(frame, 62, 75)[0])/decode(bare[0]), 0.3, 0.02)
	if at(frame, 50, 75) != bare {
		t.Error("the ghost casts a shadow")
	}
	if hit, _ := s.Pick(62, 75); hit.Visual != ground.Visual {
		t.Errorf("a pick through the ghost gave %+v", hit)
	}
	s.ShowGhost(render.Ghost{Model: model, Pose: spatial.At(0, 0, 2)})
	s.await("the ghost moved", func(frame *image.RGBA) bool { return at(frame, 100, 75)[0] < 150 && at(frame, 62, 75)[0] > 150 })
	s.HideGhost()
	s.await("no ghost", func(frame *image.RGBA) bool { return at(frame, 100, 75)[0] > 150 })
}

func TestViewMarksLightsAndTheirGhosts(t *testing.T) {
	marked := func(frame *image.RGBA) bool {
		for x := 80; x < 120; x++ {
			if pixel := at(frame, x, 75); pixel[0] > 150 && pixel[2] == 0 {
				return true
			}
		}
		return false
	}
	world := stage.New()
	lamp := lampAt(spatial.V(0, 0, 9), 1)
	lamp.Visualize = true
	light := world.AddLight(lamp)
	s := newScreen(t, world, nil)
	s.await("a marker", marked)
	change(world, component.Light, light, func(l *sdf.Light) { l.Visualize = false })
	s.await("no marker", func(frame *image.RGBA) bool { return !marked(frame) })
	lamp.Visualize = false
	s.ShowGhost(render.Ghost{Light: &lamp, Pose: spatial.At(0, 0, 9)})
	s.await("the ghost of a light", marked)
}

func TestPickAgreesWithThePicture(t *testing.T) {
	world := stage.New()
	world.AddGround(unlit(stage.Grey(1)))
	centre := spatial.V(1, 0.5, 1)
	target := world.Add(ball(1), spatial.At(centre.X, centre.Y, centre.Z), unlit(red))
	s := newScreen(t, world, nil)
	for i, orthoWidth := range []float64{0, 6} {
		camera := viewCamera(posed(-3, 0, 3, 0.4, 0.1))
		camera.OrthoWidth = orthoWidth
		s.SetCamera(camera)
		s.SetSize(210+i, 150)
		frame := s.await("the new camera", func(frame *image.RGBA) bool { return frame.Rect.Dx() == 210+i })
		var picked int
		for spot := range 21 * 15 {
			x, y := spot%21*10, spot/21*10
			hit, _ := s.Pick(float64(x)+0.5, float64(y)+0.5)
			if pixel := at(frame, x, y); pixel == fullRed && hit.Visual != target.Visual || pixel == fullWhite && hit.Visual == target.Visual {
				t.Errorf("pixel %d, %d is %v, and a pick gave %+v", x, y, pixel, hit)
			}
			if hit.Model == target.Model {
				picked++
				origin, direction := s.Ray(float64(x)+0.5, float64(y)+0.5)
				wantNear(t, "the point's distance from the ray", hit.Point.Sub(origin).Cross(direction).Length(), 0, 1e-9)
				wantNear(t, "the point's distance from the centre", hit.Point.Sub(centre).Length(), 1, 1e-3)
				wantNear(t, "the normal's agreement with the radius", hit.Normal.Dot(hit.Point.Sub(centre)), 1, 3e-3)
			}
		}
		if picked < 10 {
			t.Errorf("only %d picks found the ball", picked)
		}
	}
}

func TestViewShowsAShapeWithoutMaterialAsGrey(t *testing.T) {
	world := stage.New()
	world.AddLight(stage.Sun(down))
	addBare(world, stage.Box(4, 4, 1), spatial.Identity())
	frame := newScreen(t, world, nil).await("the box", func(frame *image.RGBA) bool { return at(frame, 100, 75) != black })
	wantGrey(t, "the box", at(frame, 100, 75), 0.7*headOn)
}

func TestViewReportsABadCameraAndRecovers(t *testing.T) {
	world, _ := worldWithBox()
	s := newScreen(t, world, nil)
	s.await("the box", showing(100, 75, fullRed))
	camera := viewCamera(posed(0, 0, 10, math.Pi/2, 0))
	camera.Near = -1
	s.SetCamera(camera)
	if err := s.awaitFailure(); !strings.Contains(err.Error(), "clip planes") {
		t.Errorf("got %v", err)
	}
	camera.Near = 0.01
	s.SetCamera(camera)
	s.await("the box again", showing(100, 75, fullRed))
}

func TestAViewThatIsShownAgainGetsAPicture(t *testing.T) {
	world, _ := worldWithBox()
	s := newScreen(t, world, nil)
	for range 4 { // Only the first two could come of a draft and its replacement.
		s.await("the box", showing(100, 75, fullRed))
		s.SetSize(0, 0)
		s.SetSize(200, 150)
	}
}
