package topics

import (
	"math"
	"slices"
	"testing"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/pergola-sim/pergola/server/msgs"
)

func poses() protoreflect.Message {
	turned := &msgs.Quaternion{W: math.Cos(0.25), Z: math.Sin(0.25)}
	return (&msgs.Pose_V{Pose: []*msgs.Pose{
		{Name: "a.b", Position: &msgs.Vector3D{Z: 2}, Orientation: turned}, {Name: "a.b", Id: 7}, {Name: "0", Id: 9},
	}}).ProtoReflect()
}

func TestEveryListedNumberCanBeRead(t *testing.T) {
	paths := Numbers(poses(), false)
	for path, want := range map[string]float64{"pose[a.b].position.z": 2, "pose[a.b].orientation.yaw": 0.5, "pose[1].id": 7, "pose[2].id": 9} {
		if got, found := Number(poses(), path); !found || math.Abs(got-want) > 1e-15 || !slices.Contains(paths, path) {
			t.Errorf("%s is %v (%v), want %v, among %v", path, got, found, want, paths)
		}
	}
	for _, path := range []string{"", "pose", "pose[3].id", "pose[c].id", "pose[0].name", "pose[0].id.x", "pose[0].position.yaw"} {
		if got, found := Number(poses(), path); found {
			t.Errorf("%q gives %v", path, got)
		}
	}
}

func TestAPathIsJudgedByTheTypeAlone(t *testing.T) {
	for path, want := range map[string]bool{
		"pose[later].orientation.yaw": true, "pose[7].id": true, "header.stamp": true,
		"": false, "pose": false, "pose.id": false, "pose[0].name": false, "pose[0].place.z": false,
	} {
		if got := MayHave((&msgs.Pose_V{}).ProtoReflect(), path); got != want {
			t.Errorf("%q gives %v", path, got)
		}
	}
}

func FuzzNumber(f *testing.F) {
	f.Add("pose[a.b].orientation.yaw")
	f.Add("header.data[[.value[-1")
	f.Fuzz(func(t *testing.T, path string) {
		if got, found := Number(poses(), path); found && !(got >= 0 && got <= 9) {
			t.Errorf("%q gives %v, which the message does not hold", path, got)
		}
	})
}
