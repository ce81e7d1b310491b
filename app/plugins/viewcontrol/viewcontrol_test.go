package viewcontrol

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/pergola-sim/pergola/app/internal/plugintest"
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/transport"
)

// picture returns where a camera sees a point: right and down from the middle, in widths of the picture.
func picture(camera plugin.Camera, point spatial.Vec3) spatial.Vec3 {
	seen, width := camera.Pose.Inverse().Apply(point), camera.OrthoWidth
	if width == 0 {
		width = 2 * seen.X * math.Tan(camera.HorizontalFOV/2)
	}
	return spatial.V(-seen.Y/width, -seen.Z/width, 0)
}

func TestThePivotStaysUnderTheCursor(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	within := func(limit float64) float64 { return limit * (2*random.Float64() - 1) }
	for trial := range 500 {
		camera := plugin.Camera{
			Pose:          spatial.Pose{Position: spatial.V(within(9), within(9), within(9)), Rotation: spatial.RPY(0, within(1.5), within(3))},
			HorizontalFOV: 1.5 + within(1), Near: 0.01, Far: 1000, OrthoWidth: float64(trial%2) * 12,
		}
		pivot := camera.Pose.Apply(spatial.V(6+within(5), within(3), within(3)))
		right, down := within(1), within(1)
		for name, c := range map[string]struct {
			after plugin.Camera
			moved spatial.Vec3
		}{
			"pan":   {pan(camera, pivot, right, down), spatial.V(right, down, 0)},
			"orbit": {after: orbit(camera, pivot, within(7), within(7))},
			"zoom":  {after: zoom(camera, pivot, within(100))},
		} {
			if miss := picture(c.after, pivot).Sub(picture(camera, pivot)).Sub(c.moved).Length(); !(miss < 1e-9) {
				t.Fatalf("%s of %+v moves %v by %v too much", name, camera, pivot, miss)
			}
			if rotation := c.after.Pose.Rotation; math.Abs(rotation.Rotate(left).Z) > 1e-9 || rotation.Rotate(up).Z <= 0 {
				t.Fatalf("%s of %+v tips the horizon", name, camera)
			}
		}
	}
}

func TestZoomStopsShortOfTheSurfaceAndOfTheFarPlane(t *testing.T) {
	camera, pivot := plugin.Camera{Pose: spatial.Identity(), HorizontalFOV: 1, Near: 0.25, Far: 100}, spatial.V(10, 0, 0)
	for notches, want := range map[float64]float64{1: 8.8, 1000: 0.5, -1000: 50} {
		if got := pivot.Sub(zoom(camera, pivot, notches).Pose.Position).X; math.Abs(got-want) > 1e-9 {
			t.Errorf("after %v notches the distance is %v, want %v", notches, got, want)
		}
	}
}

func TestTheServiceChangesTheProjection(t *testing.T) {
	f, scene := plugintest.New(t, ""), &plugintest.Scene{}
	scene.SetCamera(plugin.Camera{Pose: spatial.At(-4, 1, 0), HorizontalFOV: math.Pi / 2})
	host := f.Host()
	host.ShareScene(scene)
	f.Load(Register, "")
	for _, c := range []struct {
		controller string
		accepted   bool
		width      float64
	}{{"ortho", true, 10}, {"fisheye", false, 10}, {"orbit", true, 0}} {
		var reply *msgs.Boolean
		transport.CallAsync(host.Node(), "/gui/camera/view_control", &msgs.StringMsg{Data: c.controller}, func(r *msgs.Boolean, _ error) { reply = r })
		f.Until("a reply", func() bool { return reply != nil })
		if width := scene.Camera().OrthoWidth; reply.GetData() != c.accepted || math.Abs(width-c.width) > 1e-9 {
			t.Errorf("%s: the reply is %v and the width %v", c.controller, reply.GetData(), width)
		}
	}
}

func TestWithNoViewTheServiceSaysWhyItRefuses(t *testing.T) {
	f := plugintest.New(t, "")
	f.Load(Register, "")
	if plugintest.Ask[*msgs.Boolean](f, service, &msgs.StringMsg{Data: "ortho"}).GetData() || len(f.Problems) != 1 {
		t.Errorf("the problems are %v", f.Problems)
	}
}
