package render_test

import (
	"math"
	"runtime"
	"testing"

	"github.com/pergola-sim/pergola/render"
	"github.com/pergola-sim/pergola/render/internal/stage"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/rendering"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
)

var (
	white = stage.Matte(stage.Grey(1))
	red   = sdf.Color{R: 1, A: 1}
	down  = spatial.V(0, 0, -1)
)

// unlit returns a material that shows its colour whatever the light.
func unlit(color sdf.Color) sdf.Material { return sdf.Material{Diffuse: color} }

func ball(radius float64) sdf.Geometry { return sdf.Geometry{Shape: sdf.Sphere, Radius: radius} }

// posed returns a pose that is pitched down and then turned left, in radians.
func posed(x, y, z, pitch, yaw float64) spatial.Pose {
	return spatial.Pose{Position: spatial.V(x, y, z), Rotation: spatial.RPY(0, pitch, yaw)}
}

func needEGL(t testing.TB) {
	if runtime.GOOS != "linux" {
		t.Skip("drawing without a window works on Linux only")
	}
}

// studio is a world with a sensor engine that follows it. It belongs to the
// goroutine that made it, so subtests cannot share one.
type studio struct {
	*stage.Stage
	t       testing.TB
	engine  rendering.Engine
	changes *ecs.Tracker
}

func newStudio(t testing.TB) *studio { return studioOf(t, stage.New(), rendering.Options{}) }

func studioOf(t testing.TB, world *stage.Stage, options rendering.Options) *studio {
	t.Helper()
	needEGL(t)
	runtime.LockOSThread()
	var registry system.Registry
	render.Register(&registry)
	factory, _ := registry.RenderEngine("ogre2")
	engine, err := factory(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		engine.Close()
		runtime.UnlockOSThread()
	})
	return &studio{Stage: world, t: t, engine: engine, changes: world.View().Track()}
}

func (s *studio) editScene(edit func(*sdf.Scene)) { change(s.Stage, component.Scene, s.World, edit) }

func change[T any](world *stage.Stage, kind ecs.Component[T], e ecs.Entity, edit func(*T)) {
	value := kind.Of(world, e)
	edit(&value)
	kind.Set(&world.Store, e, value)
}

// cameraAt returns a small colour camera with a field of view of 90 degrees.
func cameraAt(pose spatial.Pose) rendering.Camera {
	return rendering.Camera{
		Pose: pose, Width: 200, Height: 150, Fx: 100, Fy: 100, Cx: 100, Cy: 75,
		Near: 0.1, Far: 100, VisibilityMask: math.MaxUint32, Color: true,
	}
}

// overhead returns a camera that looks straight down at the origin.
func overhead(height float64) rendering.Camera { return cameraAt(posed(0, 0, height, math.Pi/2, 0)) }

// photo is a frame with the camera that took it.
type photo struct {
	rendering.Frame
	camera rendering.Camera
}

func (s *studio) shoot(camera rendering.Camera) photo {
	s.t.Helper()
	s.engine.Apply(s.changes.Take())
	frame, err := s.engine.Render(camera)
	if err != nil {
		s.t.Fatal(err)
	}
	return photo{frame, camera}
}

// project is the pinhole model of rendering.Camera.
func (p photo) project(point spatial.Vec3) (u, v float64) {
	c := p.camera
	local := c.Pose.Inverse().Apply(point)
	return c.Cx - (c.Fx*local.Y+c.Skew*local.Z)/local.X, c.Cy - c.Fy*local.Z/local.X
}

// pointAt returns what the middle of a pixel sees at a depth.
func (p photo) pointAt(x, y int, depth float64) spatial.Vec3 {
	c := p.camera
	up := (c.Cy - float64(y) - 0.5) / c.Fy
	return c.Pose.Apply(spatial.V(1, (c.Cx-float64(x)-0.5-c.Skew*up)/c.Fx, up).Scale(depth))
}

func (p photo) pixel(x, y int) [3]byte { return [3]byte(p.Color[3*(y*p.camera.Width+x):]) }

// seeing returns the pixel that a point of the world falls on.
func (p photo) seeing(point spatial.Vec3) [3]byte {
	u, v := p.project(point)
	return p.pixel(int(u), int(v))
}

// brightness returns the linear red light that comes from a point of the world.
func (p photo) brightness(point spatial.Vec3) float64 { return decode(p.seeing(point)[0]) }

func decode(srgb byte) float64 {
	c := float64(srgb) / 255
	if c <= 0.04045 {
		return c / 12.92
	}
	return math.Pow((c+0.055)/1.055, 2.4)
}

func encode(linear float64) float64 {
	if linear <= 0.0031308 {
		return 255 * 12.92 * linear
	}
	return 255 * (1.055*math.Pow(min(linear, 1), 1/2.4) - 0.055)
}

// wantLight checks a pixel against linear red, green and blue, to within rounding.
func wantLight(t testing.TB, what string, got [3]byte, r, g, b float64) {
	t.Helper()
	for i, want := range [...]float64{r, g, b} {
		if math.Abs(float64(got[i])-encode(want)) > 1.5 {
			t.Errorf("%s is %v, want [%.0f %.0f %.0f]", what, got, encode(r), encode(g), encode(b))
			return
		}
	}
}

func wantGrey(t testing.TB, what string, got [3]byte, level float64) {
	t.Helper()
	wantLight(t, what, got, level, level, level)
}

func wantNear(t testing.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.5g, want %.5g ± %g", what, got, want, tolerance)
	}
}
