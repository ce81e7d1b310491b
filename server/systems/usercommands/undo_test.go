package usercommands_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

const workshop = "testdata/workshop/workshop.sdf"

func (s scene) expectSame(what string, want map[string]facts) {
	s.t.Helper()
	if diff := difference(want, s.state()); diff != "" {
		s.t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

func TestADeletedRobotComesBackWholeAndGoesOnAsItWould(t *testing.T) {
	s, twin := open(t, workshop), open(t, workshop)
	for _, each := range []scene{s, twin} {
		each.edit(`entity: "arm::shoulder", joint_position: 0.4`)
		each.Step(50)
	}
	s.edit(`entity: "arm", remove {}`)
	if component.Find(s.View(), component.WorldEntity(s.View()), component.Joint, "bolt") != 0 {
		t.Fatal("the joint of the world outlived its link")
	}
	if created := s.undo().GetCreated(); len(created) != 1 || created[0] != s.id("arm") || component.Include.Of(s.View(), s.Entity("arm")) == nil {
		t.Fatalf("undoing created %v", created)
	}
	s.expectSame("after undoing", twin.state())
	s.Step(50)
	twin.Step(50)
	got, want := s.Pose("arm::hand").Position, twin.Pose("arm::hand").Position
	if got.Sub(want).Length() > 1e-6 || !strings.Contains(fmt.Sprint(s.Bus().Topics()), "arm/joint_state") {
		t.Errorf("the hand went on to %v and not %v, or its system does not run", got, want)
	}
	// The step before the deletion finds the new joint.
	s.undo()
	if q := component.JointState.Of(s.View(), s.Entity("arm::shoulder")).Position[0]; math.Abs(q) > 1e-12 {
		t.Errorf("the shoulder is at %v", q)
	}
	s.Expect()
}

func TestADragIsOneStep(t *testing.T) {
	s := open(t, workshop)
	s.edit(`gravity {z: -1}`)
	s.undo()
	first := s.state()
	drag := func(action msgs.EditRequest_Action, factors ...float64) *msgs.EditReply {
		for _, factor := range factors {
			request := s.request(fmt.Sprintf(`entity: "bench", resize {x: %v, y: 1, z: 1}`, factor))
			request.Action, request.Gesture = msgs.EditRequest_PREVIEW, 7
			if reply := s.send(request); (reply.GetError() != "") != (factor < 0) {
				t.Fatalf("the factor %v gave %v", factor, reply)
			}
		}
		return s.must(&msgs.EditRequest{Action: action, Gesture: 7})
	}
	if history := drag(msgs.EditRequest_CANCEL, 2, 3).GetHistory(); history.GetUndoSteps() != 0 || history.GetRedoSteps() != 1 {
		t.Errorf("a cancelled drag left %v", history)
	}
	s.expectSame("after cancelling", first)

	history := drag(msgs.EditRequest_APPLY, 2, 5, 3, -1).GetHistory()
	if size := component.Geometry.Of(s.View(), s.Entity("bench::top::shape")).Size; size != spatial.V(6, 1, 0.5) || history.GetUndoSteps() != 1 || history.GetRedoSteps() != 0 {
		t.Errorf("the size is %v, and the history %v", size, history)
	}
	s.undo()
	s.expectSame("after undoing", first)
}

func TestMassAndInertiaFollowAResize(t *testing.T) {
	const auto = `<inertial auto="true"/>`
	const lopsided = `<inertial><pose>0.1 0 0 0 0 0</pose><mass>2</mass><inertia><ixx>5</ixx><iyy>4</iyy><izz>3</izz></inertia></inertial>`
	ballMass := 1000 * 4 * math.Pi / 3 * 24
	for _, c := range []struct {
		name, inertial, pose, shape string
		want                        sdf.Geometry
		mass, centre                float64
		moments                     spatial.Vec3
	}{
		{"box", auto, "", "<box><size>1 1 1</size></box>", sdf.Geometry{Shape: sdf.Box, Size: spatial.V(2, 3, 4)}, 24000, 0, spatial.V(25, 20, 13).Scale(2000)},
		{"turned box", auto, "1 0 0 0 0 1.5707963267948966", "<box><size>1 1 1</size></box>",
			sdf.Geometry{Shape: sdf.Box, Size: spatial.V(3, 2, 4)}, 24000, 2, spatial.V(25, 20, 13).Scale(2000)},
		{"ball", auto, "", "<sphere><radius>1</radius></sphere>",
			sdf.Geometry{Shape: sdf.Ellipsoid, Radii: spatial.V(2, 3, 4)}, ballMass, 0, spatial.V(25, 20, 13).Scale(ballMass / 5)},
		{"cylinder", auto, "", "<cylinder><radius>1</radius><length>1</length></cylinder>",
			sdf.Geometry{Shape: sdf.Cylinder, Radius: 3, Length: 4}, 36000 * math.Pi, 0, spatial.V(43, 43, 54).Scale(3000 * math.Pi)},
		// Its second moments are 1, 2 and 3, which become 24 times 4, 18 and 48.
		{"weighted box", lopsided, "", "<box><size>1 1 1</size></box>", sdf.Geometry{Shape: sdf.Box, Size: spatial.V(2, 3, 4)}, 48, 0.2, spatial.V(66, 52, 22).Scale(24)},
	} {
		t.Run(c.name, func(t *testing.T) {
			part := "<pose>" + c.pose + "</pose><geometry>" + c.shape + "</geometry>"
			s := scene{servertest.Start(t, server.Config{SDF: servertest.World(`<model name="m"><link name="l">` + c.inertial +
				`<collision name="c">` + part + `</collision><visual name="v">` + part + `</visual></link></model>`)}), t}
			s.edit(`entity: "m", resize {x: 2, y: 3, z: 4}`)
			for _, name := range []string{"m::l::c", "m::l::v"} {
				if got := component.Geometry.Of(s.View(), s.Entity(name)); got != c.want {
					t.Errorf("%s is %+v", name, got)
				}
			}
			link := factsOf(s.View(), s.Entity("m::l"))
			off := link.Inertia.Add(spatial.Diagonal(c.moments).Scale(-1))
			if math.Abs(link.Mass/c.mass-1) > 1e-12 || link.Centre.Sub(spatial.V(c.centre, 0, 0)).Length() > 1e-12 ||
				off.X.Length()+off.Y.Length()+off.Z.Length() > 1e-12*c.moments.Length() {
				t.Errorf("the mass is %v at %v, with %v", link.Mass, link.Centre, link.Inertia)
			}
		})
	}
}

func TestMassFollowsAMeshThatBecomesABoxWhateverItsUnits(t *testing.T) {
	for _, side := range []float64{1, 1000, -1000} {
		// Once scaled, the mesh holds 1/6 m³ of the cube from the origin to (1, 1, 1).
		path := filepath.Join(t.TempDir(), "corner.obj")
		obj := fmt.Sprintf("v 0 0 0\nv %[1]v 0 0\nv 0 %[1]v 0\nv 0 0 %[1]v\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n", side)
		if err := os.WriteFile(path, []byte(obj), 0o644); err != nil {
			t.Fatal(err)
		}
		s := scene{servertest.Start(t, server.Config{SDF: servertest.World(fmt.Sprintf(`<model name="m"><link name="l">
			<inertial><pose>0.6 0.5 0.5 0 0 0</pose><mass>2</mass><inertia><ixx>0.1</ixx><iyy>0.1</iyy><izz>0.1</izz></inertia></inertial>
			<collision name="c"><geometry><mesh><uri>%s</uri><scale>%[2]v %[2]v %[2]v</scale></mesh></geometry></collision></link></model>`, path, 1/side))}), t}
		s.edit(`entity: "m", geometry {box {size {x: 2, y: 2, z: 2}}}`)
		link := factsOf(s.View(), s.Entity("m::l"))
		if math.Abs(link.Mass-96) > 1e-9 || link.Centre.Sub(spatial.V(0.2, 0, 0)).Length() > 1e-9 || math.Abs(link.Inertia.X.X-0.1*48*4) > 1e-9 {
			t.Errorf("from a mesh with a side of %v, the mass is %v at %v, with %v", side, link.Mass, link.Centre, link.Inertia)
		}
	}
}

func TestPhysicsFollowsTheEdits(t *testing.T) {
	s := open(t, workshop)
	s.edit(fmt.Sprintf(`insert {sdf: %q, pose {position {x: 6, z: 3}}}`, ball))
	s.Step(300)
	s.edit(`entity: "ball", world_pose {position {x: 6, z: 1.1}}`, `entity: "ball", resize {x: 2, y: 2, z: 2}`)
	if s.Step(100); math.Abs(s.Pose("ball").Position.Z-(1.1-4.9*0.1*0.101)) > 1e-9 {
		t.Errorf("a ball that was moved did not start from rest: it is at %v", s.Pose("ball").Position)
	}
	if s.Step(500); math.Abs(s.Pose("ball").Position.Z-1) > 1e-3 {
		t.Errorf("a ball of radius 1 rests at %v", s.Pose("ball").Position)
	}
	s.edit(`entity: "ball", is_static: true`, `entity: "ball", world_pose {position {x: 6, z: 5}}`)
	if s.Step(100); s.Pose("ball").Position.Z != 5 {
		t.Errorf("a static ball fell to %v", s.Pose("ball").Position)
	}
	s.edit(`entity: "ball", is_static: false`)
	if s.Step(100); s.Pose("ball").Position.Z > 4.96 {
		t.Errorf("a freed ball hangs at %v", s.Pose("ball").Position)
	}
	s.Expect()
}

func TestARefusedStepChangesNothingAndSaysWhy(t *testing.T) {
	s := open(t, workshop)
	first := s.state()
	for edit, why := range map[string]string{
		``:                              "no change",
		`entity: 9999, remove {}`:       "not in the world",
		`entity: 1, remove {}`:          "cannot be deleted",
		`entity: "arm::upper", copy {}`: "cannot be copied",
		`entity: "arm::upper", pose {}`: `held by the joint "shoulder"`,
		`entity: "arm", pose {position {x: nan}}`:             "not a finite number",
		`entity: "arm", resize {x: 2, y: 2, z: 2}`:            "has joints",
		`entity: "007", resize {x: 2, y: 0, z: 2}`:            "above 0",
		`entity: "007", resize {x: 1e9, y: 1, z: 1}`:          "cannot measure",
		`entity: "bench", geometry {sphere {radius: inf}}`:    "cannot measure",
		`entity: "bench", geometry {mesh {}}`:                 "can be given a box",
		`entity: "bench", mass: nan`:                          "above 0",
		`entity: "bench", mass: inf`:                          "cannot weigh",
		`entity: "bench", color {r: nan}`:                     "from 0 to 1",
		`entity: "bench", transparency: 2`:                    "from 0 to 1",
		`entity: "ground", is_static: false`:                  "must stay static",
		`entity: "spot", light {direction {z: 1}, range: -1}`: "range cannot be -1",
		`entity: "arm::shoulder", joint_position: 2`:          "limits are -1 and 1.5",
		`entity: "arm::shoulder", joint_position: 0, axis: 7`: "axis 8",
		`gravity {x: inf}`:                                    "finite",
		`step_size: 0`:                                        "step size",
		`real_time_factor: nan`:                               "real-time factor",
		`insert {sdf: "<sdf"}`:                                "(SDF given to create)",
	} {
		reply := s.send(s.request(`entity: "gate", remove {}`, edit))
		if !strings.Contains(reply.GetError(), why) || reply.GetHistory().GetUndoSteps() != 0 {
			t.Errorf("%s gave %v, want a refusal with %q", edit, reply, why)
		}
		s.expectSame("after "+edit, first)
	}
}

func TestAStepWhoseEntityHasGoneIsPassedOver(t *testing.T) {
	s := open(t, workshop)
	s.edit(`gravity {z: -1}`)
	s.edit(`entity: "bench", mass: 3`)
	s.Request("/world/w/remove", &msgs.Entity{Name: "bench"})
	if reply := s.send(&msgs.EditRequest{Action: msgs.EditRequest_UNDO}); !strings.Contains(reply.GetError(), `"bench::top" is no longer in the world`) {
		t.Errorf("undoing gave %v", reply)
	}
	if s.undo(); component.Gravity.Of(s.View(), component.WorldEntity(s.View())).Z != -9.8 {
		t.Error("the step behind it was not undone")
	}
}

func TestUnsavedMeansAnotherPlaceInTheHistoryThanTheSavedOne(t *testing.T) {
	s := open(t, workshop)
	revision := s.edit(`gravity {z: -1}`).GetHistory().GetRevision()
	for i, reply := range []*msgs.EditReply{
		s.must(&msgs.EditRequest{Action: msgs.EditRequest_SAVED, Revision: revision}), s.undo(), s.redo(), s.edit(`gravity {z: -2}`), s.undo(), s.undo(),
	} {
		if reply.GetHistory().GetUnsaved() != (i%2 == 1) {
			t.Errorf("reply %d is %v", i, reply)
		}
	}
	if reply := s.edit(`gravity {z: -3}`); !reply.GetHistory().GetUnsaved() {
		t.Errorf("another first step is taken for the saved one: %v", reply)
	}
}

func TestAResetThatKeepsAnInsertedModelLeavesItUnsaved(t *testing.T) {
	s := open(t, workshop)
	s.edit(`entity: "bench", copy {position {z: 5}}`)
	s.Request("/world/w/control", &msgs.WorldControl{Pause: true, Reset_: &msgs.WorldReset{All: true, Header: &msgs.Header{Data: []*msgs.Header_Map{{Key: "keep_spawned"}}}}})
	s.Entity("bench_0")
	if history := s.must(&msgs.EditRequest{Action: msgs.EditRequest_QUERY}).GetHistory(); !history.GetUnsaved() || history.GetRedoSteps() != 0 {
		t.Errorf("the history is %v", history)
	}
}
