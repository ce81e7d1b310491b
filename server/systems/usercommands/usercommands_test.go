package usercommands_test

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
)

const (
	crate = `<model name="crate"><static>true</static><pose>1 0 0 0 0 1.5707963267948966</pose><link name="body"/></model>`
	file  = `<sdf version="1.11">` + crate + `</sdf>`
)

func fromText(text string) *msgs.EntityFactory_Sdf { return &msgs.EntityFactory_Sdf{Sdf: text} }

func TestCreateMoveAndRemove(t *testing.T) {
	f := servertest.Start(t, server.Config{SDF: servertest.World(crate)})
	path := filepath.Join(t.TempDir(), "crate.sdf")
	if err := os.WriteFile(path, []byte(file), 0o644); err != nil {
		t.Fatal(err)
	}
	do := func(service string, request proto.Message) {
		t.Helper()
		if reply := f.Request("/world/w/"+service, request); !reply.GetData() {
			t.Fatalf("%s is refused: %v", service, reply)
		}
	}
	expectAt := func(name string, want spatial.Vec3) {
		t.Helper()
		if got := f.Pose(name).Position; got.Sub(want).Length() > 1e-12 {
			t.Errorf("%s is at %v, want %v", name, got, want)
		}
	}
	do("create", &msgs.EntityFactory{From: fromText(file), AllowRenaming: true})
	expectAt("crate_0::body", spatial.V(1, 0, 0))
	do("create_multiple/blocking", &msgs.EntityFactory_V{Data: []*msgs.EntityFactory{
		{From: &msgs.EntityFactory_SdfFilename{SdfFilename: path}, Name: "beside", Pose: msgs.NewPose(spatial.At(2, 0, 0)), RelativeTo: "crate"},
		{From: &msgs.EntityFactory_Light{Light: &msgs.Light{Name: "lamp", Intensity: 3}}},
	}})
	expectAt("beside", spatial.V(1, 2, 0))
	if intensity := component.Light.Of(f.View(), f.Entity("lamp")).Intensity; intensity != 3 {
		t.Errorf("the lamp's intensity is %v", intensity)
	}
	do("set_pose", &msgs.Pose{Name: "crate", Position: &msgs.Vector3D{Z: 4}})
	expectAt("crate::body", spatial.V(0, 0, 4))

	body, lamp := f.Entity("crate::body"), f.Entity("lamp")
	do("remove", &msgs.Entity{Name: "crate", Type: msgs.Entity_MODEL})
	do("remove/blocking", &msgs.Entity{Id: uint64(lamp)})
	if f.View().Exists(body) || f.View().Exists(lamp) {
		t.Error("something that was removed is still there")
	}
	f.Expect()
}

func TestRefusalsAnswerFalseSayWhyAndChangeNothing(t *testing.T) {
	f := servertest.Start(t, server.Config{SDF: servertest.World(crate)})
	entities, pose := f.View().Len(), f.Pose("crate")
	nan := &msgs.Pose{Name: "crate", Position: &msgs.Vector3D{X: math.NaN()}}
	for _, c := range []struct {
		service string
		request proto.Message
		reason  string
	}{
		{"create", &msgs.EntityFactory{}, "nothing to create"},
		{"create", &msgs.EntityFactory{From: fromText(file)}, `already has something called "crate"`},
		{"create", &msgs.EntityFactory{From: fromText(file), Name: "a::b"}, "cannot be an entity's name"},
		{"create", &msgs.EntityFactory{From: fromText(file), Name: "a", RelativeTo: "moon"}, `"moon"`},
		{"create", &msgs.EntityFactory{From: fromText(file), Name: "a", Pose: nan}, "not a finite number"},
		{"create", &msgs.EntityFactory{From: fromText(strings.Replace(file, "1 0 0 0", "1 0 0", 1))}, "<pose>"},
		{"create", &msgs.EntityFactory{From: fromText(servertest.World(""))}, "inside a world"},
		{"create", &msgs.EntityFactory{From: &msgs.EntityFactory_SdfFilename{SdfFilename: "model://ghost"}}, "ghost"},
		{"remove", &msgs.Entity{Name: "crate::body"}, "only models, actors and lights"},
		{"remove", &msgs.Entity{Name: "crate", Type: msgs.Entity_LIGHT}, "not of the type LIGHT"},
		{"remove", &msgs.Entity{Id: math.MaxUint64}, "no entity with the id"},
		{"set_pose", &msgs.Pose{Name: "ghost"}, `nothing called "ghost"`},
		{"set_pose", &msgs.Pose{Id: 1}, "cannot be moved"},
		{"set_pose", &msgs.Pose{Name: "crate", Position: &msgs.Vector3D{X: 1e30}}, "over 1e+10 m"},
		{"set_pose", nan, "not a finite number"},
	} {
		reply := f.Request("/world/w/"+c.service, c.request)
		if reasons := reply.GetHeader().GetData(); reply.GetData() || len(reasons) != 1 || !strings.Contains(reasons[0].GetValue()[0], c.reason) {
			t.Errorf("%s {%v} answered {%v}, want a refusal with %q", c.service, c.request, reply, c.reason)
		}
		f.Expect(c.reason)
	}
	if f.View().Len() != entities || f.Pose("crate") != pose {
		t.Error("a refused request changed the world")
	}
}

func TestACloneHasJointsOfItsOwn(t *testing.T) {
	f := servertest.Start(t, server.Config{SDF: servertest.World(`<model name="pendulum"><link name="bob"><pose>1 0 0 0 0 0</pose></link>
		<joint name="hinge" type="revolute"><pose>-1 0 0 0 0 0</pose><parent>world</parent><child>bob</child><axis><xyz>0 1 0</xyz></axis></joint></model>`)})
	f.Request("/world/w/create", &msgs.EntityFactory{
		From: &msgs.EntityFactory_CloneName{CloneName: "pendulum"}, AllowRenaming: true, Pose: msgs.NewPose(spatial.At(0, 3, 0)),
	})
	f.Step(500)
	original, clone := f.Pose("pendulum::bob").Position, f.Pose("pendulum_0::bob").Position
	if original.Z > -0.5 || clone.Sub(original).Sub(spatial.V(0, 3, 0)).Length() > 1e-9 {
		t.Errorf("the original has swung to %v and the clone to %v", original, clone)
	}
	f.Expect()
}

func TestSetPhysics(t *testing.T) {
	f := servertest.Start(t, server.Config{SDF: servertest.World(`<model name="ball"><link name="body"/></model>`)})
	f.Request("/world/w/set_physics", &msgs.Physics{MaxStepSize: 0.01, Gravity: &msgs.Vector3D{X: 2}})
	f.Step(99)
	if at := f.Pose("ball").Position; f.SimTime().Seconds() != 1 || at.Sub(spatial.V(1.01, 0, 0)).Length() > 1e-9 {
		t.Errorf("after %v the ball is at %v", f.SimTime(), at)
	}
	if f.Request("/world/w/set_physics", &msgs.Physics{MaxStepSize: -1}).GetData() {
		t.Error("a negative step was accepted")
	}
	f.Expect("max_step_size is -1")
}

func TestPlacingByLatitudeAndLongitude(t *testing.T) {
	f := servertest.Start(t, server.Config{SDF: servertest.World(crate + `<spherical_coordinates><surface_model>EARTH_WGS84</surface_model>
		<latitude_deg>45</latitude_deg><longitude_deg>10</longitude_deg><elevation>100</elevation><heading_deg>0</heading_deg></spherical_coordinates>`)})
	expect := func(want spatial.Vec3) {
		t.Helper()
		f.Request("/world/w/set_spherical_coordinates", &msgs.SphericalCoordinates{
			Entity: &msgs.Entity{Name: "crate"}, LatitudeDeg: 45.0001, LongitudeDeg: 10.0001, Elevation: 102,
		})
		if got := f.Pose("crate").Position; got.Sub(want).Length() > 1e-3 {
			t.Errorf("the crate is at %v, want %v", got, want)
		}
	}
	// At 45° a degree is 78,847 m eastward and 111,132 m northward.
	expect(spatial.V(7.8847, 11.1132, 2))
	f.Request("/world/w/set_spherical_coordinates", &msgs.SphericalCoordinates{LatitudeDeg: 45, LongitudeDeg: 10, HeadingDeg: 90})
	expect(spatial.V(11.1132, -7.8847, 102))
	f.Request("/world/w/set_spherical_coordinates", &msgs.SphericalCoordinates{
		Entity: &msgs.Entity{Name: "crate::body"}, LatitudeDeg: 45, LongitudeDeg: 10, Elevation: 5,
	})
	if got := f.Pose("crate::body").Position; got.Sub(spatial.V(0, 0, 5)).Length() > 1e-3 {
		t.Errorf("a part of a model is at %v, want 5 m above the origin", got)
	}
	f.Expect()
}
