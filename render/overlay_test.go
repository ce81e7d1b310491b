package render_test

import (
	"image"
	"math"
	"testing"

	"github.com/pergola-sim/pergola/render"
	"github.com/pergola-sim/pergola/render/internal/stage"
	"github.com/pergola-sim/pergola/render/overlay"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// On these screens, world X runs up the picture and Y to the left, from the pixel corner 100, 75.

var pureRed, pureWhite = sdf.Color{R: 1, A: 1}, stage.Grey(1)

func (s *screen) show(shapes ...overlay.Shape) { s.SetOverlays(shapes) }

// slabScreen shows a white slab that covers the pixels from 80, 55 to 120, 95, with its top at Z = 0.
func slabScreen(t *testing.T) (*screen, stage.Prop) {
	world := stage.New()
	slab := world.Add(stage.Box(4, 4, 0.02), spatial.At(0, 0, -0.01), unlit(pureWhite))
	return newScreen(t, world, nil), slab
}

func line(from, to spatial.Vec3, width float64) overlay.Shape {
	return overlay.Shape{Form: overlay.Lines{Points: []spatial.Vec3{from, to}, Width: width}, Color: pureRed}
}

// redIn returns the light in the red channel of a rectangle, in whole pixels.
func redIn(frame *image.RGBA, left, top, right, bottom int) (sum float64) {
	for y := top; y < bottom; y++ {
		for x := left; x < right; x++ {
			sum += decode(at(frame, x, y)[0])
		}
	}
	return sum
}

func TestASlantingLineHasItsWidthInEveryColumn(t *testing.T) {
	s := newScreen(t, stage.New(), nil)
	for _, scale := range []float64{1, 2} {
		s.SetScale(scale)
		// It runs far past both sides of the picture, at a slope of 1 in 10.
		s.show(line(spatial.V(-100, 1000, 0), spatial.V(100, -1000, 0), 3))
		want := 3 * scale * math.Hypot(1, 0.1)
		frame := s.await("the line", func(f *image.RGBA) bool { return redIn(f, 100, 0, 101, 150) > want-1 })
		for x := range 200 {
			wantNear(t, "a column of the line", redIn(frame, x, 0, x+1, 150), want, 0.1)
		}
	}
}

func TestALineThatPassesTheCameraKeepsItsWidth(t *testing.T) {
	s := newScreen(t, stage.New(), nil)
	s.show(line(spatial.V(0, 1, 0), spatial.V(0, 1, 20), 4))
	frame := s.await("the line", showing(50, 75, fullRed))
	for _, x := range []int{0, 40, 80} {
		wantNear(t, "a column of the line", redIn(frame, x, 0, x+1, 150), 4, 0.1)
	}
	wantNear(t, "the other half of the picture", redIn(frame, 100, 0, 200, 150), 0, 0)
}

func TestTheWorldHidesShapesUnlessTheyAreOnTop(t *testing.T) {
	s, slab := slabScreen(t)
	corners := []spatial.Vec3{spatial.V(-3, -9, 0), spatial.V(-3, 9, 0), spatial.V(9, 0, 0)}
	for name, form := range map[string]overlay.Form{
		"lines":     overlay.Lines{Points: []spatial.Vec3{spatial.V(0, -9, 0), spatial.V(0, 9, 0)}, Width: 4},
		"dots":      overlay.Dots{Points: []spatial.Vec3{{}, spatial.V(0, 3.3, 0)}, Size: 8},
		"triangles": overlay.Triangles{Points: corners},
		"arrow":     overlay.Arrow{From: spatial.V(0, -9, 0), To: spatial.V(0, 9, 0), Width: 4},
		"solid":     overlay.Solid{Geometry: stage.Box(1, 12, 0.1)},
	} {
		for _, ortho := range []float64{0, 22} {
			camera := viewCamera(posed(0, 0, 10, math.Pi/2, 0))
			camera.OrthoWidth = ortho
			s.SetCamera(camera)
			reddish := func(f *image.RGBA, x int) bool { return at(f, x, 75)[0] > 200 && at(f, x, 75)[1] == 0 }
			shape := overlay.Shape{Form: form, Color: pureRed, Pose: spatial.At(0, 0, -1)}
			s.show(shape)
			s.await(name+" behind the slab", func(f *image.RGBA) bool { return reddish(f, 70) && at(f, 100, 75) == fullWhite })
			shape.OnTop = true
			s.show(shape)
			s.await(name+" on top", func(f *image.RGBA) bool { return reddish(f, 70) && reddish(f, 100) })
			if hit, _ := s.Pick(100, 75); hit.Visual != slab.Visual {
				t.Errorf("%s is in the way of picking", name)
			}
		}
	}
}

func TestAShapeMovesAndGoesWithItsEntity(t *testing.T) {
	s, slab := slabScreen(t)
	s.show(overlay.Shape{Form: overlay.Dots{Points: []spatial.Vec3{{}}, Size: 6}, Color: pureRed, Entity: slab.Link, Pose: spatial.At(5, 0, 0)})
	s.await("the dot", showing(100, 25, fullRed))
	component.Pose.Set(&s.world.Store, slab.Model, posed(0, 0, 0, 0, math.Pi/2))
	s.await("the dot turned", func(f *image.RGBA) bool { return at(f, 50, 75) == fullRed && at(f, 100, 25) == black })
	s.world.Remove(slab.Model)
	s.await("nothing", func(f *image.RGBA) bool { return redIn(f, 0, 0, 200, 150) == 0 })
}

func TestAnOutlineRunsRoundAnEntityEvenWhereItIsHidden(t *testing.T) {
	s, slab := slabScreen(t)
	s.world.Add(stage.Box(1, 9, 0.02), spatial.At(0, 0, 0.1), unlit(stage.Grey(0)))
	s.show(overlay.Shape{Form: overlay.Outline{Width: 3}, Color: pureRed, Entity: slab.Model})
	frame := s.await("the outline", func(f *image.RGBA) bool { return at(f, 78, 75) == fullRed && at(f, 100, 75) == black })
	wantNear(t, "the left side, which is hidden", redIn(frame, 60, 75, 100, 76), 3, 0.1)
	wantNear(t, "the top", redIn(frame, 100, 30, 101, 55), 3, 0.1)
	wantNear(t, "the bottom", redIn(frame, 100, 95, 101, 120), 3, 0.1)
	if got := at(frame, 81, 60); got != fullWhite {
		t.Errorf("the outline covers the slab: %v", got)
	}
	s.show()
	s.await("no outline", showing(78, 75, black))
}

func TestWireframeAndSeeThroughComeAndGo(t *testing.T) {
	s, slab := slabScreen(t)
	s.show(overlay.Shape{Form: overlay.Wireframe{}, Entity: slab.Model})
	s.await("only edges", func(f *image.RGBA) bool { return at(f, 100, 62) == black && redIn(f, 95, 52, 105, 58) > 5 })
	below := line(spatial.V(0, -9, -1), spatial.V(0, 9, -1), 4)
	s.show(overlay.Shape{Form: overlay.SeeThrough{}, Entity: slab.Link}, below)
	frame := s.await("a line through the slab", func(f *image.RGBA) bool { return at(f, 100, 62) != black && at(f, 110, 75) == fullRed })
	wantGrey(t, "the slab", at(frame, 100, 62), 0.35)
	s.show()
	s.await("the slab again", showing(100, 62, fullWhite))
}

func TestTextIsCentredOnItsPoint(t *testing.T) {
	s := newScreen(t, stage.New(), nil)
	s.show(overlay.Shape{Form: overlay.Text{Text: "HOH", Size: 20, Rise: 10}, Color: pureRed, Pose: spatial.At(2, 4, 0)})
	frame := s.await("text", func(f *image.RGBA) bool { return redIn(f, 0, 0, 200, 150) > 100 })
	whole := redIn(frame, 0, 0, 200, 150)
	wantNear(t, "the share within its box", redIn(frame, 35, 35, 85, 55)/whole, 1, 0)
	wantNear(t, "the share to the left", redIn(frame, 0, 0, 60, 150)/whole, 0.5, 0.05)
	wantNear(t, "the share above", redIn(frame, 0, 0, 200, 45)/whole, 0.5, 0.1)
}

func TestLabelsAtOnePointDoNotCoverEachOther(t *testing.T) {
	for side, rise := range map[string]float64{"above": 1, "below": -1} {
		t.Run(side, func(t *testing.T) {
			s := newScreen(t, stage.New(), nil)
			label := func(plate sdf.Color) overlay.Shape {
				return overlay.Shape{Form: overlay.Text{Text: "HOH", Rise: rise, Background: plate}, Color: plate}
			}
			s.show(label(pureRed))
			one := redIn(s.await("a plate", showing(100, 75, [3]byte{255, 0, 0})), 0, 0, 200, 150)

			s.show(label(pureRed), label(pureWhite))
			frame := s.await("a second plate", showing(100, 75-22*int(rise), fullWhite))
			wantNear(t, "the area of both", redIn(frame, 0, 0, 200, 150)/one, 2, 0.01)
			wantLight(t, "the first, in its place", at(frame, 100, 75), 1, 0, 0)
		})
	}
}

func TestWhatIsNotANumberIsLeftOut(t *testing.T) {
	s := newScreen(t, stage.New(), nil)
	var shapes []overlay.Shape
	for _, bad := range []float64{math.NaN(), math.Inf(1), -math.MaxFloat64} {
		points := []spatial.Vec3{spatial.V(bad, 0, 0), spatial.V(bad, bad, 0), spatial.V(bad, 1, bad)}
		for _, form := range []overlay.Form{
			overlay.Lines{Points: points, Strip: true, Width: bad}, overlay.Dots{Points: points, Size: bad}, overlay.Triangles{Points: points},
			overlay.Arrow{From: points[0], To: points[1]}, overlay.Outline{Width: bad}, overlay.Text{Size: bad}, nil,
		} {
			shapes = append(shapes, overlay.Shape{Form: form, Color: pureRed})
		}
		for _, form := range []overlay.Form{overlay.Text{Text: "lost"}, overlay.Solid{Geometry: ball(1)}} {
			shapes = append(shapes, overlay.Shape{Form: form, Color: pureRed, Pose: spatial.At(bad, 0, 0)})
		}
	}
	s.show(append(shapes, overlay.Shape{Form: overlay.Dots{Points: []spatial.Vec3{{}}, Size: 10}, Color: pureRed})...)
	frame := s.await("the good dot", showing(100, 75, fullRed))
	wantNear(t, "all that is drawn", redIn(frame, 0, 0, 200, 150), 25*math.Pi, 1)
}

func TestProjectUndoesRayAndBoundsHoldAModel(t *testing.T) {
	s, slab := slabScreen(t)
	s.await("the slab", showing(100, 75, fullWhite))
	low, high, found := s.Bounds(slab.Model)
	if !found || low.Sub(spatial.V(-2, -2, -0.02)).Length()+high.Sub(spatial.V(2, 2, 0)).Length() > 1e-6 {
		t.Errorf("the bounds are %v to %v, found %v", low, high, found)
	}
	for _, ortho := range []float64{0, 7} {
		s.SetCamera(render.Camera{Pose: posed(1, 2, 3, 0.4, 2), HorizontalFOV: 1, Near: 0.1, Far: 100, OrthoWidth: ortho})
		origin, direction := s.Ray(31, 140)
		x, y, ahead := s.Project(origin.AddScaled(direction, 5))
		_, _, behind := s.Project(origin.AddScaled(direction, -5))
		if math.Hypot(x-31, y-140) > 1e-9 || !ahead || behind {
			t.Errorf("the point is at %g, %g; ahead %v and %v", x, y, ahead, behind)
		}
	}
}
