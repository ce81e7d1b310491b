package viewangle

import (
	"math"
	"testing"

	"fyne.io/fyne/v2"

	"github.com/pergola-sim/pergola/app/internal/plugintest"
	"github.com/pergola-sim/pergola/app/internal/uitest"
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/form"
	"github.com/pergola-sim/pergola/app/plugins/viewcontrol"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
)

func TestTheCardMovesTheCameraAndFollowsIt(t *testing.T) {
	f := plugintest.New(t, `<model name="m"><static>true</static><pose>0 4 0 0 0 0</pose><link name="l"/></model>`)
	scene := f.ShareScene()
	home := plugin.Camera{Pose: spatial.At(-3, 0, 0), HorizontalFOV: math.Pi / 2, Near: 0.01, Far: 100}
	scene.SetCamera(home)
	f.Load(viewcontrol.Register, "")
	fields := uitest.Find[*form.Number](f.Load(Register, "").Content)
	until := func(position, direction spatial.Vec3) {
		t.Helper()
		f.Until("the camera to arrive", func() bool {
			pose := scene.Camera().Pose
			return pose.Position.Sub(position).Length()+pose.Rotation.Rotate(spatial.V(1, 0, 0)).Sub(direction).Length() < 1e-9
		})
	}
	scene.Host.Select(f.Named(scene.Host, "m"))
	f.Tap("From the top")
	until(spatial.V(0, 4, 5), spatial.V(0, 0, -1))
	if y, pitch := fields[1].Text, fields[4].Text; y != "4" || pitch != "90" {
		t.Errorf("the card shows Y = %s and a pitch of %s", y, pitch)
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

	enter := func(field *form.Number, text string) {
		field.SetText(text)
		field.TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
	}
	enter(fields[6], "60")
	enter(fields[6], "NaN")
	enter(fields[7], "200")
	if camera := scene.Camera(); math.Abs(camera.HorizontalFOV-math.Pi/3) > 1e-12 || camera.Near != 0.01 || len(f.Problems) != 2 {
		t.Errorf("the camera is %+v, and the problems are:\n%v", camera, f.Problems)
	}
	if fov, near := fields[6].Text, fields[7].Text; fov != "60" || near != "0.01" {
		t.Errorf("the fields keep the refused %s and %s", fov, near)
	}
}
