package render_test

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/render/internal/stage"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/rendering"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

func TestSphereFollowsThePinholeModel(t *testing.T) {
	const radius = 0.5
	s := newStudio(t)
	pose := spatial.Pose{Position: spatial.V(1, -2, 3), Rotation: spatial.RPY(0.3, -0.4, 2)}
	local := spatial.V(4, 0.7, -0.4)
	s.Add(ball(radius), spatial.Pose{Position: pose.Apply(local), Rotation: spatial.NoRotation()}, unlit(stage.Grey(1)))
	camera := cameraAt(pose)
	camera.Fx, camera.Fy, camera.Cx, camera.Cy, camera.Skew, camera.AntiAliasing = 220, 180, 120.25, 60.5, 15, 4
	p := s.shoot(camera)

	var area, u, v float64
	for y := range camera.Height {
		for x := range camera.Width {
			cover := decode(p.pixel(x, y)[0])
			area, u, v = area+cover, u+cover*(float64(x)+0.5), v+cover*(float64(y)+0.5)
		}
	}
	// The outline is an ellipse, whose centre lies a little further out than the sphere's.
	tangent := local.X*local.X - radius*radius
	wantU, wantV := p.project(pose.Apply(spatial.V(tangent/local.X, local.Y, local.Z)))
	wantArea := math.Pi * camera.Fx * camera.Fy * radius * radius * math.Sqrt(local.Dot(local)-radius*radius) / math.Pow(tangent, 1.5)
	wantNear(t, "the column", u/area, wantU, 0.1)
	wantNear(t, "the row", v/area, wantV, 0.1)
	wantNear(t, "the radius in pixels", math.Sqrt(area/math.Pi), math.Sqrt(wantArea/math.Pi), 0.15)
}

// solids pairs each shape with a function that is zero on its surface and, near it, the distance from it.
var solids = []struct {
	geometry sdf.Geometry
	distance func(p spatial.Vec3) float64
}{
	{stage.Box(0.6, 1, 0.8), func(p spatial.Vec3) float64 { return max(math.Abs(p.X)-0.3, math.Abs(p.Y)-0.5, math.Abs(p.Z)-0.4) }},
	{ball(0.7), func(p spatial.Vec3) float64 { return p.Length() - 0.7 }},
	{sdf.Geometry{Shape: sdf.Cylinder, Radius: 0.4, Length: 1.2}, func(p spatial.Vec3) float64 {
		return max(math.Hypot(p.X, p.Y)-0.4, math.Abs(p.Z)-0.6)
	}},
	{sdf.Geometry{Shape: sdf.Capsule, Radius: 0.3, Length: 0.8}, func(p spatial.Vec3) float64 {
		return spatial.V(p.X, p.Y, max(math.Abs(p.Z)-0.4, 0)).Length() - 0.3
	}},
	{sdf.Geometry{Shape: sdf.Cone, Radius: 0.6, Length: 1.2}, func(p spatial.Vec3) float64 {
		return max((2*math.Hypot(p.X, p.Y)+p.Z-0.6)/math.Sqrt(5), -0.6-p.Z)
	}},
	{sdf.Geometry{Shape: sdf.Ellipsoid, Radii: spatial.V(0.3, 0.7, 0.5)}, func(p spatial.Vec3) float64 {
		inverse := spatial.V(1/0.3, 1/0.7, 1/0.5)
		unit := p.Mul(inverse)
		return (unit.Length() - 1) * unit.Length() / unit.Mul(inverse).Length()
	}},
	{sdf.Geometry{Shape: sdf.Plane, Size: spatial.V(0.8, 1.4, 0), Normal: spatial.V(-1, 0, 0)}, func(p spatial.Vec3) float64 {
		return max(math.Abs(p.X), math.Abs(p.Y)-0.7, math.Abs(p.Z)-0.4)
	}},
}

// marchesInto reports whether a pixel's ray comes to a surface, by stepping along it.
func marchesInto(p photo, x, y int, distance func(spatial.Vec3) float64) bool {
	for depth := 0.5; depth < 4; {
		gap := distance(p.pointAt(x, y, depth))
		if gap < 1e-6 {
			return true
		}
		depth += gap / 2
	}
	return false
}

func TestDepthOfEveryShapeIsWithinAMillimetre(t *testing.T) {
	s := newStudio(t)
	pose := spatial.Pose{Position: spatial.V(2.3, 0.1, -0.1), Rotation: spatial.RPY(0.4, -0.5, 0.3)}
	toShape := pose.Inverse()
	camera := cameraAt(spatial.Identity())
	camera.Color, camera.Depth = false, true
	for _, solid := range solids {
		prop := s.Add(solid.geometry, pose, white)
		p := s.shoot(camera)
		distance := func(point spatial.Vec3) float64 { return solid.distance(toShape.Apply(point)) }
		var seen, misjudged, worst float64
		for i, depth := range p.Depth {
			x, y, hit := i%camera.Width, i/camera.Width, !math.IsInf(float64(depth), 1)
			if hit {
				seen, worst = seen+1, max(worst, math.Abs(distance(p.pointAt(x, y, float64(depth)))))
			}
			if hit != marchesInto(p, x, y, distance) {
				misjudged++
			}
		}
		if seen < 1000 || misjudged > 5 || worst > 0.0005 {
			t.Errorf("%s: %g pixels seen, %g on the wrong side of the outline, worst error %.2g m", solid.geometry.Shape, seen, misjudged, worst)
		}
		s.Remove(prop.Model)
	}
}

func TestDepthIsAlongTheAxisAndBetweenTheClipPlanes(t *testing.T) {
	s := newStudio(t)
	wall := s.Add(sdf.Geometry{Shape: sdf.Plane, Size: spatial.V(900, 900, 0), Normal: spatial.V(-1, 0, 0)}, spatial.Identity(), white)
	camera := cameraAt(spatial.At(2000, 3000, 0))
	camera.Color, camera.Depth = false, true
	for distance, want := range map[float64]float64{0.0625: math.Inf(1), 0.125: 0.125, 2: 2, 99: 99, 101: math.Inf(1)} {
		component.Pose.Set(&s.Store, wall.Model, spatial.At(2000+distance, 3000, 0))
		depths := s.shoot(camera).Depth
		for _, got := range []float32{slices.Min(depths), slices.Max(depths)} {
			if float64(got) != want {
				wantNear(t, "the depth", float64(got), want, 1e-4*distance)
			}
		}
	}
}

func TestVisibilityMaskHidesAVisualAndItsShadow(t *testing.T) {
	s := newStudio(t)
	s.AddLight(stage.Sun(spatial.V(1, 0, -1)))
	s.AddGround(white)
	box := s.Add(stage.Box(1, 1, 1), spatial.At(0, 0, 2), unlit(red))
	change(s.Stage, component.Visual, box.Visual, func(style *component.VisualStyle) { style.VisibilityFlags = 0b0110 })
	camera := overhead(8)
	camera.Depth = true
	middle, shaded := 75*camera.Width+100, spatial.V(2, 0, 0)

	camera.VisibilityMask = 0b0011
	p := s.shoot(camera)
	wantLight(t, "the box", p.pixel(100, 75), 1, 0, 0)
	wantNear(t, "the depth of the box", float64(p.Depth[middle]), 5.5, 1e-3)
	wantGrey(t, "its shadow", p.seeing(shaded), 0)

	camera.VisibilityMask = 0b1001
	p = s.shoot(camera)
	wantNear(t, "the depth without the box", float64(p.Depth[middle]), 8, 1e-3)
	wantNear(t, "the ground under the box", p.brightness(spatial.Vec3{}), p.brightness(shaded.Neg()), 0.02)
	wantNear(t, "the ground where the shadow was", p.brightness(shaded), p.brightness(shaded.Neg()), 0.02)
}

func TestPicturesDoNotDependOnWhatCameBefore(t *testing.T) {
	world := loadWorld(t, "testdata/lamps.sdf")
	sun := world.AddLight(stage.Sun(spatial.V(1, 1, -2)))
	camera := cameraAt(posed(-6, 0, 4.5, 0.6, 0))
	camera.Depth, camera.AntiAliasing = true, 4
	var first photo
	t.Run("new engine", func(t *testing.T) { first = studioOf(t, world, rendering.Options{}).shoot(camera) })

	s := studioOf(t, world, rendering.Options{})
	visitor := s.Add(ball(1), spatial.At(-1, 0, 1), white)
	s.shoot(overhead(30))
	change(world, component.Light, sun, func(l *sdf.Light) { l.On = false })
	s.shoot(camera)
	change(world, component.Light, sun, func(l *sdf.Light) { l.On = true })
	s.Remove(visitor.Model)
	if again := s.shoot(camera); !bytes.Equal(again.Color, first.Color) || !slices.Equal(again.Depth, first.Depth) {
		t.Error("the same world gave another picture after changes that were undone")
	}
	s.engine.Apply(world.View().Snapshot())
	if afterReset := s.shoot(camera); !bytes.Equal(afterReset.Color, first.Color) {
		t.Error("the same world gave another picture after a reset")
	}
}

func TestCameraSeesNoGridOrMarker(t *testing.T) {
	s := newStudio(t)
	s.editScene(func(scene *sdf.Scene) { scene.Grid, scene.Background = true, stage.Grey(0.5) })
	sun := stage.Sun(down)
	sun.Visualize = true
	s.AddLight(sun)
	camera := overhead(3)
	camera.Depth = true
	p := s.shoot(camera)
	wantGrey(t, "the background", p.pixel(0, 0), 0.5)
	if slices.Min(p.Color) != slices.Max(p.Color) || !math.IsInf(float64(slices.Min(p.Depth)), 1) {
		t.Error("something was drawn in an empty world")
	}
}

func TestOptionsReplaceTheWorldsColours(t *testing.T) {
	s := studioOf(t, stage.New(), rendering.Options{Background: &sdf.Color{B: 0.5, A: 1}, Ambient: &red})
	s.editScene(func(scene *sdf.Scene) { scene.Background, scene.Ambient = stage.Grey(1), stage.Grey(1) })
	s.Add(ball(1), spatial.Identity(), white)
	p := s.shoot(overhead(4))
	wantLight(t, "the background", p.pixel(0, 0), 0, 0, 0.5)
	wantLight(t, "the ball", p.pixel(100, 75), 1/math.Pi, 0, 0)
}

func TestThinLayersStayApartFarAway(t *testing.T) {
	s := newStudio(t)
	s.Add(stage.Box(1, 80, 80), spatial.At(100.5, 0, 0), unlit(stage.Grey(1)))
	s.Add(stage.Box(0.002, 100, 100), spatial.At(99.999, 0, 0), unlit(red))
	s.Add(stage.Box(1, 120, 120), spatial.At(100.5, 0, 0), unlit(stage.Grey(1)))
	camera := cameraAt(spatial.Identity())
	camera.Near, camera.Far = 0.01, 1000
	wantLight(t, "a sheet 2 mm thick at 100 m", s.shoot(camera).pixel(110, 70), 1, 0, 0)
}

func TestBadCamerasAreRefused(t *testing.T) {
	s := newStudio(t)
	for _, c := range []struct {
		spoil func(*rendering.Camera)
		want  string
	}{
		{func(c *rendering.Camera) { c.Width = 0 }, "0x150"},
		{func(c *rendering.Camera) { c.Height = -3 }, "200x-3"},
		{func(c *rendering.Camera) { c.Width, c.Height = 1<<30, 1<<30 }, "this OpenGL driver takes"},
		{func(c *rendering.Camera) { c.Near = 0 }, "clip planes"},
		{func(c *rendering.Camera) { c.Far = c.Near }, "clip planes"},
		{func(c *rendering.Camera) { c.Fx = math.NaN() }, "field of view"},
		{func(c *rendering.Camera) { c.Pose.Position.X = math.Inf(1) }, "pose"},
	} {
		camera := overhead(1)
		c.spoil(&camera)
		if _, err := s.engine.Render(camera); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got error %v, want one about %q", err, c.want)
		}
	}
	s.Add(ball(1), spatial.Identity(), unlit(red))
	wantLight(t, "a ball afterwards", s.shoot(overhead(3)).pixel(100, 75), 1, 0, 0)
}

func TestSenselessEntitiesSpoilNothingElse(t *testing.T) {
	s := newStudio(t)
	s.AddLight(stage.Sun(spatial.V(1, 0, -1)))
	s.AddGround(white)
	s.Add(ball(1), spatial.At(0, 0, 2), white)
	want := s.shoot(overhead(8))

	nan := math.NaN()
	s.Add(ball(nan), spatial.Identity(), white)
	s.Add(ball(1), spatial.At(nan, 0, 0), white)
	s.Add(ball(1), spatial.At(1e300, 0, 0), white)
	s.Add(sdf.Geometry{Shape: sdf.Empty}, spatial.Identity(), white)
	s.Add(stage.Box(0, 0, 0), spatial.At(0, 0, 2), white)
	s.Add(sdf.Geometry{Shape: sdf.Capsule, Radius: -1, Length: -1}, spatial.At(0, 0, 2), white)
	s.AddLight(lampAt(spatial.V(nan, 0, 1), 10))
	s.AddLight(lampAt(spatial.V(0, 0, 1), nan))
	s.AddLight(lampAt(spatial.V(0, 0, 1), -1))
	if !bytes.Equal(s.shoot(overhead(8)).Color, want.Color) {
		t.Error("the picture changed")
	}
}
