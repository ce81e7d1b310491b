package cameratracking

import (
	"math"
	"testing"

	"fyne.io/fyne/v2"
	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/app/internal/plugintest"
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/transport"
)

const world = `<model name="post"><static>true</static><pose>10 0 1 0 0 1.5707963267948966</pose><link name="link"/></model>
	<model name="mark"><static>true</static><pose>0 7 0 0 0 0</pose><link name="link"/></model>`

type rig struct {
	*plugintest.Fixture
	scene *plugintest.Scene
}

func newRig(t *testing.T, parameters string) rig {
	f := plugintest.New(t, world)
	r := rig{f, f.ShareScene()}
	r.scene.SetCamera(plugin.Camera{Pose: spatial.At(0, 0, 1), HorizontalFOV: math.Pi / 2, Near: 0.01, Far: 100})
	f.Load(Register, parameters)
	f.Entity("post")
	return r
}

func (r rig) ask(service string, request proto.Message) bool {
	return plugintest.Ask[*msgs.Boolean](r.Fixture, service, request).GetData()
}

// until waits for the camera to stand at one point and look at another.
func (r rig) until(what string, position, seen spatial.Vec3) {
	r.Until(what, func() bool {
		pose := r.scene.Camera().Pose
		return pose.Position.Sub(position).Length() < 1e-6 && pose.Inverse().Apply(seen).Normalized().Sub(spatial.V(1, 0, 0)).Length() < 1e-6
	})
}

func TestMovingToAnEntityFitsItInThePicture(t *testing.T) {
	r := newRig(t, "")
	r.scene.Boxes = map[ecs.Entity][2]spatial.Vec3{r.Entity("post"): {spatial.V(9, -2, -1), spatial.V(11, 2, 3)}}
	if !r.ask("/gui/move_to", &msgs.StringMsg{Data: "post"}) {
		t.Fatal("refused")
	}
	r.until("a sphere of 3 m to fit", spatial.V(10-1.3*3*math.Sqrt2, 0, 1), spatial.V(10, 0, 1))

	r.ask("/gui/move_to/pose", &msgs.GUICamera{Pose: &msgs.Pose{Position: &msgs.Vector3D{Y: 4}}, Duration: 0.05})
	r.until("a move that keeps the orientation", spatial.V(0, 4, 0), spatial.V(1, 4, 0))
	var heard *msgs.Pose
	if _, err := transport.Subscribe(r.scene.Host.Node(), "/gui/camera/pose", func(pose *msgs.Pose) { heard = pose }); err != nil {
		t.Fatal(err)
	}
	r.Until("the pose on its topic", func() bool { return heard.GetPosition().GetY() == 4 })
}

func TestFollowingKeepsAnOffsetInTheTargetsFrame(t *testing.T) {
	r := newRig(t, "<follow_target>post</follow_target><follow_offset>-2 0 3</follow_offset><follow_pgain>1</follow_pgain>")
	r.until("the camera behind the post", spatial.V(10, -2, 4), spatial.V(10, 0, 1))
	r.ask("/world/test/set_pose", &msgs.Pose{Name: "post", Position: &msgs.Vector3D{X: 5}, Orientation: &msgs.Quaternion{W: 1}})
	r.until("it to go with the post", spatial.V(3, 0, 3), spatial.V(5, 0, 0))

	zoomed := r.scene.Camera()
	zoomed.Pose.Position = spatial.V(4, 0, 1)
	r.scene.SetCamera(zoomed)
	r.until("it to stay where the user put it", spatial.V(4, 0, 1), spatial.V(5, 0, 0))
	r.ask("/gui/follow/offset", &msgs.Vector3D{Y: 1})
	r.until("a new offset", spatial.V(5, 1, 0), spatial.V(5, 0, 0))

	r.Hub.PressKey(fyne.KeyEscape)
	if r.StandingHint != "" || r.Command("Follow the selection").Now().Label == "Stop following" {
		t.Errorf("Esc leaves the hint %q", r.StandingHint)
	}
}

func TestTheTrackTopicFollowsOneEntityAndWatchesAnother(t *testing.T) {
	r := newRig(t, "")
	orders, err := transport.Advertise[*msgs.CameraTrack](r.scene.Host.Node(), "/gui/track")
	if err != nil {
		t.Fatal(err)
	}
	var status *msgs.CameraTrack
	if _, err := transport.Subscribe(r.scene.Host.Node(), "/gui/currently_tracked", func(m *msgs.CameraTrack) { status = m }); err != nil {
		t.Fatal(err)
	}
	order := &msgs.CameraTrack{
		TrackMode: msgs.CameraTrack_FOLLOW_LOOK_AT, FollowTarget: &msgs.Entity{Name: "post"}, TrackTarget: &msgs.Entity{Name: "mark"},
		FollowOffset: &msgs.Vector3D{Z: 1}, TrackOffset: &msgs.Vector3D{X: 1}, FollowPgain: 1, TrackPgain: 0.5,
	}
	orders.Publish(order)
	r.until("the view from the post", spatial.V(10, 0, 2), spatial.V(1, 7, 0))
	r.Until("the status", func() bool { return proto.Equal(status, order) })
	r.ask("/world/test/remove", &msgs.Entity{Name: "mark", Type: msgs.Entity_MODEL})
	r.Until("the end of tracking", func() bool { return status.GetTrackMode() == msgs.CameraTrack_NONE && len(r.Notices) == 1 })
}

func TestBadRequestsAreRefusedWithAReason(t *testing.T) {
	r := newRig(t, "")
	for service, request := range map[string]proto.Message{
		"/gui/move_to": &msgs.StringMsg{Data: "ghost"}, "/gui/follow": &msgs.StringMsg{Data: "ghost"},
		"/gui/follow/offset": &msgs.Vector3D{X: math.NaN()},
		"/gui/move_to/pose":  &msgs.GUICamera{Pose: &msgs.Pose{Position: &msgs.Vector3D{X: math.Inf(1)}}},
	} {
		if r.ask(service, request) {
			t.Errorf("%s took %v", service, request)
		}
		r.UntilReported(service + ": ")
	}
}
