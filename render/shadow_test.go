package render_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/pergola-sim/pergola/render/internal/stage"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/rendering"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// checkShadows compares each pixel with the same picture without shadows, and with
// rays cast from its point toward the light. Only balls may cast shadows, and
// pixels closer than blur to the edge of one are left out.
func checkShadows(s *studio, camera rendering.Camera, toLight func(spatial.Vec3) spatial.Vec3, balls []spatial.Vec3, radius, blur float64) {
	s.t.Helper()
	camera.Depth = true
	s.editScene(func(scene *sdf.Scene) { scene.Shadows = false })
	bare := s.shoot(camera)
	s.editScene(func(scene *sdf.Scene) { scene.Shadows = true })
	p := s.shoot(camera)
	var dark, leaks, blemishes int
	for i, depth := range p.Depth {
		x, y := i%camera.Width, i/camera.Width
		got, lit := int(p.pixel(x, y)[0]), int(bare.pixel(x, y)[0])
		if lit < 60 || p.isOnOutline(i) {
			continue
		}
		point := p.pointAt(x, y, float64(depth))
		switch miss := nearestMiss(point, toLight(point), balls, radius); {
		case miss < -blur:
			dark++
			leaks += min(got, 1)
		case miss > blur && got < lit-2:
			blemishes++
		}
	}
	if dark < 20 || leaks > 0 || blemishes > 0 {
		s.t.Errorf("%d of %d pixels in shadow are lit, and %d in the light are shaded", leaks, dark, blemishes)
	}
}

// isOnOutline reports whether a pixel lies beside a jump in depth. Its colour and
// its depth, which come from meshes of different detail, may be of different things.
func (p photo) isOnOutline(index int) bool {
	for _, step := range [...]int{-1, 1, -p.camera.Width, p.camera.Width} {
		if beside := index + step; beside >= 0 && beside < len(p.Depth) && math.Abs(float64(p.Depth[beside]/p.Depth[index])-1) > 0.05 {
			return true
		}
	}
	return false
}

// nearestMiss returns by how much the way from a point to a light clears the balls ahead.
func nearestMiss(point, way spatial.Vec3, balls []spatial.Vec3, radius float64) float64 {
	miss, direction := math.Inf(1), way.Normalized()
	for _, centre := range balls {
		offset := centre.Sub(point)
		if along := offset.Dot(direction); along > 0 && along < way.Length() {
			miss = min(miss, offset.Cross(direction).Length()-radius)
		}
	}
	return miss
}

func (s *studio) addBalls(radius float64, centres ...spatial.Vec3) []spatial.Vec3 {
	for _, c := range centres {
		s.Add(ball(radius), spatial.At(c.X, c.Y, c.Z), white)
	}
	return centres
}

func sharpCamera(pose spatial.Pose) rendering.Camera {
	camera := cameraAt(pose)
	camera.Width, camera.Height, camera.Fx, camera.Fy, camera.Cx, camera.Cy = 400, 300, 300, 300, 200, 150
	return camera
}

func TestSunShadowsFallWhereRaysSay(t *testing.T) {
	floors := map[string]func(*studio){
		"plane": func(s *studio) { s.AddGround(white) },
		"slab":  func(s *studio) { s.Add(stage.Box(200, 200, 0.01), spatial.At(0, 0, -0.005), white) },
	}
	for name, layFloor := range floors {
		for _, direction := range []spatial.Vec3{down, spatial.V(-0.5, 0.4, -0.9), spatial.V(1, -1, -0.5)} {
			t.Run(fmt.Sprint(name, direction), func(t *testing.T) {
				s := newStudio(t)
				layFloor(s)
				s.AddLight(stage.Sun(direction))
				// The last is behind the camera, and the one before far enough for another cascade.
				balls := s.addBalls(0.5, spatial.V(0, 0, 0.5), spatial.V(1, 2, 1.5), spatial.V(5, -3, 0.5), spatial.V(22, 4, 1), spatial.V(-6, 5, 3))
				toSun := func(spatial.Vec3) spatial.Vec3 { return direction.Scale(-1000) }
				checkShadows(s, sharpCamera(posed(-4, 0, 3, 0.45, 0)), toSun, balls, 0.5, 0.15)
			})
		}
	}
}

func TestSunShadowsOfSmallThingsAreSharp(t *testing.T) {
	s := newStudio(t)
	s.AddGround(white)
	direction := spatial.V(-0.5, 0.4, -0.9)
	s.AddLight(stage.Sun(direction))
	balls := s.addBalls(0.02, spatial.V(0, 0, 0.02), spatial.V(40, 30, 0.02))
	checkShadows(s, sharpCamera(posed(-0.2, 0, 0.2, 0.7, 0)), func(spatial.Vec3) spatial.Vec3 { return direction.Scale(-1000) }, balls, 0.02, 0.008)
}

func TestSpotShadowsFallWhereRaysSay(t *testing.T) {
	for _, angle := range []float64{1.5, 2.8} {
		t.Run(fmt.Sprint(angle), func(t *testing.T) {
			s := newStudio(t)
			s.AddGround(white)
			source := spatial.V(1, -2, 3)
			spot := spotAt(source, spatial.V(-0.3, 0.7, -1), sdf.Spot{InnerAngle: angle - 0.1, OuterAngle: angle, Falloff: 1})
			spot.CastShadows = true
			s.AddLight(spot)
			balls := s.addBalls(0.3, spatial.V(0, 0, 0.3), spatial.V(1, -1, 1.2))
			checkShadows(s, sharpCamera(posed(-4, 0, 4, 0.8, 0)), source.Sub, balls, 0.3, 0.06)
		})
	}
}

func TestPointLightCastsShadowsAllRound(t *testing.T) {
	s := newStudio(t)
	lamp := lampAt(spatial.Vec3{}, 20)
	lamp.CastShadows = true
	s.AddLight(lamp)
	walls := []spatial.Pose{posed(0, 0, 0, math.Pi/2, 0), posed(0, 0, 0, -math.Pi/2, 0)}
	for quarter := range 4 {
		walls = append(walls, posed(0, 0, 0, 0, float64(quarter)*math.Pi/2))
	}
	var balls []spatial.Vec3
	for _, wall := range walls {
		s.Add(stage.Box(0.1, 6, 6), wall.Mul(spatial.At(3, 0, 0)), white)
		balls = append(balls, s.addBalls(0.2, wall.Apply(spatial.V(1.5, 0.5, 0.2)))...)
	}
	for _, wall := range walls {
		checkShadows(s, sharpCamera(wall.Mul(spatial.At(0, -0.8, 0))), spatial.Vec3.Neg, balls, 0.2, 0.05)
	}
}

func TestShadowsFollowChanges(t *testing.T) {
	s := newStudio(t)
	s.AddGround(white)
	sun := s.AddLight(stage.Sun(spatial.V(1, 0, -1)))
	box := s.Add(stage.Box(1, 1, 1), spatial.At(0, 0, 2), white)
	first, second := spatial.V(2, 0, 0), spatial.V(2, 3, 0)
	wantShaded := func(when string, wantFirst, wantSecond bool) {
		t.Helper()
		p := s.shoot(overhead(10))
		if a, b := p.brightness(first) == 0, p.brightness(second) == 0; a != wantFirst || b != wantSecond {
			t.Errorf("%s the two places are shaded: %t and %t", when, a, b)
		}
	}
	wantShaded("at first", true, false)
	component.Pose.Set(&s.Store, box.Model, spatial.At(0, 3, 2))
	wantShaded("after the box moved", false, true)
	change(s.Stage, component.Light, sun, func(l *sdf.Light) { l.Direction = spatial.V(2, -3, -2) })
	wantShaded("after the sun turned", true, false)
	change(s.Stage, component.Visual, box.Visual, func(style *component.VisualStyle) { style.CastShadows = false })
	wantShaded("with a box that casts none", false, false)
	change(s.Stage, component.Visual, box.Visual, func(style *component.VisualStyle) { style.CastShadows = true })
	change(s.Stage, component.Light, sun, func(l *sdf.Light) { l.CastShadows = false })
	wantShaded("with a sun that casts none", false, false)
}

func TestGroundShadesWhatIsBelowIt(t *testing.T) {
	s := newStudio(t)
	s.AddGround(white)
	s.AddLight(stage.Sun(down))
	s.Add(stage.Box(1, 1, 1), spatial.At(0, 0, -5), white)
	wantGrey(t, "a box in the cellar", s.shoot(overhead(-1)).pixel(100, 75), 0)
}
