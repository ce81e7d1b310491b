package viewangle

import (
	"math"
	"testing"

	"github.com/pergola-sim/pergola/app/internal/plugintest"
	"github.com/pergola-sim/pergola/app/internal/uitest"
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/viewcontrol"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/widgets"
)

func TestTheCardMovesTheCameraAndFollowsIt(t *testing.T) {
	f := plugintest.New(t, `<model name="m"><static>true</static><pose>0 4 0 0 0 0</pose><link name="l"/></model>`)
	scene := f.ShareScene()
	home := plugin.Camera{Pose: spatial.At(-3, 0, 0), HorizontalFOV: math.Pi / 2, Near: 0.01, Far: 100}
	scene.SetCamera(home)
	f.Load(viewcontrol.Register, "")
	fields := uitest.Find[*widgets.NumberRow](f.Load(Register, "").Content)
	until := func(position, direction spatial.Vec3) {
		t.Helper()
		f.Until("the camera to arrive", func() bool {
			pose := scene.Camera().Pose
			return pose.Position.Sub(position).Length()+pose.Rotation.Rotate(spatial.V(1, 0, 0)).Sub(direction).Length() < 1e-9
		})
	}
	scene.Host.Select(f.Entity("m"))
	f.Tap("From the top")
	until(spatial.V(0, 4, 5), spatial.V(0, 0, -1))
	if y, pitch := fields[0].Values()[1], fields[1].Values()[1]; math.Abs(y-4)+math.Abs(pitch-90) > 1e-5 {
		t.Errorf("the card shows Y = %g and a pitch of %g", y, pitch)
	}
	f.Tap("Back to the first view")
	until(home.Pose.Position, spatial.V(1, 0, 0))
	f.Tap("Things keep their size")
	f.Until("an orthographic view", func() bool { return scene.Camera().OrthoWidth > 0 })

	request := &msgs.GUICamera{Name: "m", ProjectionType: "orbit", Pose: msgs.NewPose(spatial.Pose{Position: spatial.V(0, 0, 2), Rotation: spatial.RPY(0, 1, 0)})}
	if !plugintest.Ask[*msgs.Boolean](f, "/gui/move_to/model", request).GetData() || scene.Camera().OrthoWidth != 0 {
		t.Errorf("/gui/move_to/model: %v", f.Problems)
	}
	until(spatial.V(0, 2, 0), spatial.V(0, 1, 0))

	fields[2].OnChanged([]float64{500}, widgets.Settled)
	fields[3].SetValues(200)
	fields[3].OnChanged([]float64{200}, widgets.Settled)
	if camera := scene.Camera(); math.Abs(camera.HorizontalFOV-179*degree) > 1e-12 || camera.Near != 0.01 || len(f.Notices) != 2 {
		t.Errorf("the camera is %+v, and the user is told %v", camera, f.Notices)
	}
	if near := fields[3].Values()[0]; near != 0.01 {
		t.Errorf("the field keeps the refused %g", near)
	}
}
