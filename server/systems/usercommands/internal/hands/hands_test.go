package hands_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/simtest"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/transport"
)

const gravity = 9.8

func start(t *testing.T, step float64, content string) *simtest.World {
	return simtest.Start(t, server.Config{SDF: fmt.Sprintf(`<sdf version="1.11"><world name="w"><gravity>0 0 %g</gravity>
		<physics name="p" type="ode"><max_step_size>%g</max_step_size></physics>%s</world></sdf>`, -gravity, step, content)})
}

func cube(name string, x, mass, side float64) string {
	return fmt.Sprintf(`<link name=%q><pose>%g 0 0 0 0 0</pose><inertial><mass>%g</mass>
		<inertia><ixx>%[4]g</ixx><iyy>%[4]g</iyy><izz>%[4]g</izz></inertia></inertial></link>`, name, x, mass, mass*side*side/6)
}

func model(parts string) string { return `<model name="m">` + parts + `</model>` }

func joint(kind, parent, child string) string {
	return fmt.Sprintf(`<joint name="to_%[3]s" type=%[1]q><parent>%[2]s</parent><child>%[3]s</child>
		<axis><xyz>0 0 1</xyz><dynamics><damping>0.5</damping></dynamics></axis></joint>`, kind, parent, child)
}

// hold sends a drag of m::held again and again, as a window does.
func hold(w *simtest.World, steps int, text string) {
	for range steps / 50 {
		w.Publish("/world/w/drag", fmt.Sprintf("hand: 1, link: %d, %s", w.Entity("m::held"), text))
		w.Step(50)
	}
}

func speed(w *simtest.World, step float64) float64 {
	before := w.Pose("m::held").Position
	w.Step(1)
	return w.Pose("m::held").Position.Sub(before).Length() / step
}

func TestABodyOfAnyMassHangsFromTheHeldPointByGravityOverStiffness(t *testing.T) {
	for _, c := range []struct{ mass, side, step, stiffness float64 }{
		{1, 1, 0.001, 100}, {1e-6, 0.002, 0.001, 100}, {1e6, 10, 0.001, 100}, {1, 0.1, 0.02, 100}, {1, 1, 0.001, 1e4},
	} {
		w := start(t, c.step, model(cube("held", 0, c.mass, c.side)))
		corner := spatial.V(1, 1, 1).Scale(c.side / 2)
		hold(w, int(12/c.step), fmt.Sprintf("point {x: %g, y: %[1]g, z: %[1]g}, position {x: 2, z: 3}, stiffness: %g", corner.X, c.stiffness))
		want, pose := spatial.V(2, 0, 3-gravity/c.stiffness), w.Pose("m::held")
		if pose.Apply(corner).Sub(want).Length() > 1e-3 || math.Abs(want.Z-pose.Position.Z-corner.Length()) > 1e-3 {
			t.Errorf("%+v: the corner is at %v and the centre at %v, want it under %v", c, pose.Apply(corner), pose.Position, want)
		}
	}
}

func TestTheSpringIsCriticallyDamped(t *testing.T) {
	w := start(t, 0.001, model(cube("held", 0, 3, 1)))
	for n := 1; n <= 10; n++ {
		hold(w, 100, "position {x: 1}")
		phase := float64(n) // 10 rad/s for 0.1 s
		if got, want := w.Pose("m::held").Position.X, 1-(1+phase)*math.Exp(-phase); math.Abs(got-want) > 0.01 || got > 1 {
			t.Errorf("after %d ms it has come %v of the way, want %v", 100*n, got, want)
		}
	}
}

func TestAHeavyRobotIsLiftedByALightLink(t *testing.T) {
	for kind, mass := range map[string]float64{"fixed": 1e-5, "revolute": 0.1} {
		w := start(t, 0.001, model(cube("base", 0, 50, 1)+cube("held", 0.05, mass, 0.1)+joint(kind, "base", "held")))
		hold(w, 5000, "position {x: 1, z: 2}")
		if got, want := w.Pose("m::held").Position, spatial.V(1, 0, 2-gravity/100); got.Sub(want).Length() > 0.02 {
			t.Errorf("on a %s joint the link is at %v, want %v", kind, got, want)
		}
	}
}

func TestAnArmPointsAtAGoalThatItCannotReach(t *testing.T) {
	w := start(t, 0.001, model(cube("upper", 0, 20, 0.5)+cube("held", 0.5, 0.01, 0.1)+joint("revolute", "world", "upper")+joint("revolute", "upper", "held")))
	hold(w, 6000, "point {x: 0.05}, position {y: 5, z: 1}")
	if got := w.Pose("m::held").Apply(spatial.V(0.05, 0, 0)); got.Sub(spatial.V(0, 0.55, 0)).Length() > 0.01 {
		t.Errorf("the tip is at %v", got)
	}
}

func TestATurnTakesTheShortWayToItsGoal(t *testing.T) {
	w := start(t, 0.001, model(cube("held", 0, 200, 0.3)))
	goal := spatial.RPY(0.4, -0.8, 1)
	text := fmt.Sprintf("orientation {w: %g, x: %g, y: %g, z: %g}", -goal.W, -goal.X, -goal.Y, -goal.Z)
	for left, n := goal.Angle(), 0; n < 20; n++ {
		hold(w, 100, text)
		now := goal.Mul(w.Pose("m::held").Rotation.Inverse()).Angle()
		if now > left || n == 19 && now > 1e-6 {
			t.Fatalf("%v rad were left, and now %v", left, now)
		}
		left = now
	}
}

func TestADragEndsWhenItIsLetGoResetOrNoLongerSent(t *testing.T) {
	w := start(t, 0.001, model(cube("held", 0, 1, 1)))
	for how, end := range map[string]func(){
		"let go":    func() { w.Publish("/world/w/drag", "hand: 1") },
		"reset":     func() { w.Reset() },
		"forgotten": func() { time.Sleep(2100 * time.Millisecond) }, // the lease is real time
	} {
		hold(w, 2500, "position {}")
		w.Publish("/world/w/drag", "hand: 2")
		if got := speed(w, 0.001); got > 1e-3 {
			t.Errorf("while it is held, it moves at %v m/s", got)
		}
		end()
		w.Step(999)
		if got := speed(w, 0.001); math.Abs(got-gravity) > 0.01 {
			t.Errorf("a second after it was %s, it falls at %v m/s", how, got)
		}
	}
}

func TestAPreviewedMoveIsHeldUntilItsGestureEnds(t *testing.T) {
	w := start(t, 0.001, model(cube("held", 0, 1, 1)+cube("tail", 1, 1, 1)+joint("revolute", "held", "tail")))
	node := w.Bus().NewNodeWithInbox(transport.NewInbox())
	edit := func(action msgs.EditRequest_Action, edits ...*msgs.Edit) {
		transport.CallAsync(node, "/world/w/edit", &msgs.EditRequest{Action: action, Gesture: 7, Edits: edits}, func(*msgs.EditReply, error) {})
	}
	edit(msgs.EditRequest_PREVIEW, &msgs.Edit{Entity: uint64(w.Entity("m")), Change: &msgs.Edit_WorldPose{WorldPose: msgs.NewPose(spatial.At(0, 0, 5))}})
	edit(msgs.EditRequest_QUERY)
	w.Step(100)
	if got := w.Pose("m::tail").Position; got.Sub(spatial.V(1, 0, 5)).Length() > 2e-5 {
		t.Errorf("while it is previewed, the tail is at %v", got)
	}
	edit(msgs.EditRequest_APPLY)
	w.Step(999)
	if got := speed(w, 0.001); math.Abs(got-gravity) > 0.02 {
		t.Errorf("a second later it falls at %v m/s", got)
	}
}

func TestAPushGivesItsImpulseWithAnyStepSize(t *testing.T) {
	for _, c := range []struct{ step, seconds, want float64 }{{0.001, 0.1, 0.3}, {0.008, 0.1, 0.3}, {0.008, 0, 0.024}} {
		w := start(t, c.step, model(cube("held", 0, 2, 1)))
		w.Publish("/world/w/push", fmt.Sprintf("link: %d, force {x: 6}, point {x: 1}, seconds: %g", w.Entity("m::held"), c.seconds))
		w.Step(200)
		before := w.Pose("m::held").Position.X
		w.Step(1)
		if got := (w.Pose("m::held").Position.X - before) / c.step; math.Abs(got-c.want) > 1e-9 {
			t.Errorf("%+v: it moves at %v m/s", c, got)
		}
	}
}

func TestBadMessagesAreReportedAndMoveNothing(t *testing.T) {
	w := start(t, 0.001, model(cube("held", 0, 1, 1)))
	link := fmt.Sprintf("link: %d, ", w.Entity("m::held"))
	for _, c := range [][3]string{
		{"drag", "link: 999, position {x: 1}", "no link"},
		{"drag", link + "position {x: nan}", "finite"},
		{"drag", link + "position {x: 1}, stiffness: -1", "stiffness"},
		{"drag", link + "stiffness: 1", "needs a position"},
		{"push", link + "force {x: inf}", "finite"},
		{"push", link + "force {x: 1}, seconds: nan", "duration"},
	} {
		w.Publish("/world/w/"+c[0], c[1])
		w.Publish("/world/w/"+c[0], c[1])
		w.Step(10)
		w.Expect(c[2])
	}
	if got := w.Pose("m::held").Position; got.X != 0 {
		t.Errorf("the body is at %v", got)
	}
}
