package actors_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
)

const (
	tenthsOfASecond = `<physics><max_step_size>0.1</max_step_size></physics>`
	noSystems       = `<gz:policies><include_server_config_plugins>false</include_server_config_plugins></gz:policies>`
)

// trajectory takes waypoints as "time: pose".
func trajectory(attributes string, waypoints ...string) string {
	text := "<trajectory " + attributes + ">"
	for _, waypoint := range waypoints {
		time, pose, _ := strings.Cut(waypoint, ":")
		text += "<waypoint><time>" + time + "</time><pose>" + pose + "</pose></waypoint>"
	}
	return text + "</trajectory>"
}

// fourMetres goes along X in two seconds, and is half way after one.
var fourMetres = trajectory(`type="walk"`, "0: 0 0 1 0 0 0", "2: 4 0 1 0 0 0")

func actor(body, script string) string {
	return `<actor name="a">` + body + "<script>" + script + "</script></actor>"
}

func start(t *testing.T, world string) *servertest.Fixture {
	t.Helper()
	return servertest.Start(t, server.Config{SDF: servertest.World(tenthsOfASecond + world)})
}

func stepTo(f *servertest.Fixture, tenths uint64) { f.Step(tenths - f.Iterations()) }

func expectAt(t *testing.T, f *servertest.Fixture, name string, want spatial.Vec3) {
	t.Helper()
	if got := f.Pose(name).Position; got.Sub(want).Length() > 2e-6 {
		t.Errorf("at %v, %s is at %v, want %v", f.SimTime(), name, got, want)
	}
}

// The poses were recorded from gz-common 6.1's TrajectoryInfo.
func TestSplineIsGazebos(t *testing.T) {
	open := []string{"0: 0 0 0 0 0 0", "2: 2 0 0.5 0 0 0.8", "3: 2 1 0 0.3 0 1.5", "5: -1 2 0 0 0.2 2.4"}
	for script, poses := range map[string]map[uint64][6]float64{
		trajectory("", open...): {
			5:  {0.406250, -0.023438, 0.113281, -0.005835, -0.004689, 0.146190},
			23: {2.241500, 0.226500, 0.407750, 0.088586, 0.015924, 1.009949},
			46: {-0.544000, 1.864000, -0.008000, 0.037835, 0.151149, 2.277990},
		},
		trajectory(`tension="0.6"`, open...): {
			23: {2.096600, 0.220200, 0.398300, 0.088586, 0.015924, 1.009949},
		},
		trajectory("", append(open, "7: 0 0 0 0 0 0")...): {
			5:  {0.476562, -0.164062, 0.113281, 0.011702, -0.012174, -0.021944},
			65: {-0.414062, 0.429688, -0.035156, -0.066203, 0.028180, 0.447329},
		},
	} {
		for tenths, want := range poses {
			f := start(t, noSystems+actor("", script))
			stepTo(f, tenths)
			expectAt(t, f, "a", spatial.V(want[0], want[1], want[2]))
			if off := f.Pose("a").Rotation.Inverse().Mul(spatial.RPY(want[3], want[4], want[5])).Angle(); off > 1e-5 {
				t.Errorf("at %v the rotation is %g rad from Gazebo's", f.SimTime(), off)
			}
		}
	}
}

func TestHeadingCrossesTheHalfTurnByTheShortWay(t *testing.T) {
	f := start(t, noSystems+actor("", trajectory("", "0: 0 0 0 0 0 2.5", "1: 0 0 0 0 0 3", "2: 0 0 0 0 0 -2.8", "3: 0 0 0 0 0 -2.3")))
	for range 30 {
		before := f.Pose("a").Rotation
		f.Step(1)
		if _, _, turn := before.Inverse().Mul(f.Pose("a").Rotation).RPY(); turn <= 0 || turn > 0.07 {
			t.Fatalf("at %v it turned by %g rad in a step", f.SimTime(), turn)
		}
	}
}

func TestScriptWaitsOnceThenLoopsOrStops(t *testing.T) {
	const pose = "<pose>10 0 0 0 0 1.5707963267949</pose>"
	script := "<delay_start>1</delay_start>" + fourMetres + trajectory("", "5: 0 3 0 0 0 0", "6: 0 5 0 0 0 0")
	for loop, last := range map[string]spatial.Vec3{"true": {X: 10, Y: 2, Z: 1}, "false": {X: 5}} {
		f := start(t, noSystems+actor(pose, script+"<loop>"+loop+"</loop>"))
		for _, stop := range []struct {
			tenths uint64
			want   spatial.Vec3
		}{{0, spatial.V(10, 0, 1)}, {10, spatial.V(10, 0, 1)}, {20, spatial.V(10, 2, 1)}, {30, spatial.V(10, 4, 1)}, {35, spatial.V(6, 0, 0)}, {50, last}} {
			stepTo(f, stop.tenths)
			expectAt(t, f, "a", stop.want)
		}
	}
}

func TestPhysicsLeavesAnActorAloneAndResetReplaysIt(t *testing.T) {
	f := start(t, actor(`<link name="box"><pose>0 0 1 0 0 0</pose><collision name="c"><geometry><box/></geometry></collision></link>`, fourMetres))
	for range 2 {
		expectAt(t, f, "a::box", spatial.V(0, 0, 2))
		f.Step(10)
		expectAt(t, f, "a::box", spatial.V(2, 0, 2))
		f.Reset()
	}
	f.Expect()
}

func TestMovingAnActorMovesItsScript(t *testing.T) {
	f := start(t, actor("", fourMetres))
	f.Step(10)
	f.Request("/world/w/set_pose", &msgs.Pose{Name: "a", Position: &msgs.Vector3D{X: 2, Y: 7, Z: 1}})
	stepTo(f, 20)
	expectAt(t, f, "a", spatial.V(4, 7, 1))
}

func TestCreatedActorJoinsItsScriptAtTheWorldsTime(t *testing.T) {
	f := start(t, "")
	f.Step(5)
	f.Request("/world/w/create", &msgs.EntityFactory{From: &msgs.EntityFactory_Sdf{Sdf: `<sdf version="1.12">` + actor("", fourMetres) + "</sdf>"}})
	stepTo(f, 10)
	expectAt(t, f, "a", spatial.V(2, 0, 1))
}

// starter starts every actor in the thirtieth step.
type starter struct{}

func (starter) Configure(*system.Setup) error { return nil }

func (starter) PreUpdate(step system.Step, entities *ecs.Store) {
	for e := range component.Actor.All(entities) {
		if step.Iterations == 30 {
			component.ScriptStart.Set(entities, e, step.SimTime)
		}
	}
}

func TestActorWithoutAutoStartWaitsForASystem(t *testing.T) {
	f := servertest.Start(t, server.Config{
		SDF: servertest.World(tenthsOfASecond + `<plugin filename="starter" name="starter"/>` + actor("", "<auto_start>false</auto_start>"+fourMetres)),
		Register: func(registry *system.Registry) {
			registry.AddSystem(system.Definition{Filename: "starter", Name: "starter", New: func() system.System { return starter{} }})
		},
	})
	stepTo(f, 29)
	expectAt(t, f, "a", spatial.V(0, 0, 1))
	stepTo(f, 40)
	expectAt(t, f, "a", spatial.V(2, 0, 1))
}

// leg is a skin whose hip, at (0, 0, 2), goes 0.8 m in the first second and 0.2 m in the next.
func leg(t *testing.T, scale float64, interpolateX bool) string {
	t.Helper()
	path, err := filepath.Abs("../../mesh/testdata/leg.dae")
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf(`<skin><filename>%s</filename><scale>%g</scale></skin>
		<animation name="walk"><filename>%[1]s</filename><interpolate_x>%[3]t</interpolate_x></animation>`, path, scale, interpolateX)
}

func expectSkin(t *testing.T, f *servertest.Fixture, frame component.Frame, hip spatial.Vec3) {
	t.Helper()
	skin := f.Entity("a::skin")
	if got := component.Playback.Of(f.View(), skin); got.Animation != frame.Animation || max(got.Time-frame.Time, frame.Time-got.Time) > 1e-9 {
		t.Errorf("at %v the frame is %v, want %v", f.SimTime(), got, frame)
	}
	part := component.Geometry.Of(f.View(), skin).Mesh.Parts[0]
	local := component.SkinMatrices(nil, f.View(), skin)[part.Weights[0].Joints[0]].Apply(part.Positions[0])
	if got := f.Pose("a::skin").Apply(local); got.Sub(hip).Length() > 1e-9 {
		t.Errorf("at %v the hip is at %v, want %v", f.SimTime(), got, hip)
	}
}

func TestSkinWithoutATrajectoryMovesAsItsFileSays(t *testing.T) {
	f := start(t, noSystems+actor(leg(t, 1, false), ""))
	stepTo(f, 30)
	expectSkin(t, f, component.Frame{Time: 1}, spatial.V(0.8, 0, 2))

	f = start(t, noSystems+actor(leg(t, 1, false), "<loop>false</loop>"))
	stepTo(f, 30)
	expectSkin(t, f, component.Frame{Time: 2}, spatial.V(1, 0, 2))
	changes := f.View().Track()
	changes.Skip()
	if f.Step(1); changes.Changed() {
		t.Error("an actor that has stopped still marks changes")
	}
}

func TestTrajectoryCarriesTheHipAndMayPaceTheAnimation(t *testing.T) {
	longer := trajectory(`type="walk"`, "0: 0 0 1 0 0 0", "2: 2.8 0 1 0 0 0")
	for body, time := range map[string]float64{leg(t, 1, false): 1, leg(t, 1, true): 0.5, leg(t, 2, true): 0.875} {
		f := start(t, noSystems+actor(body, longer))
		stepTo(f, 10)
		expectSkin(t, f, component.Frame{Animation: 1, Time: time}, spatial.V(1.4, 0, 1))
	}
}
