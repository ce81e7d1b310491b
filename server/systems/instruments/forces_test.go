package instruments_test

import (
	"math"
	"testing"
	"time"

	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/systems/internal/sensortest"
)

func TestForceTorqueReadsTheWeightOnAJoint(t *testing.T) {
	// The link's 2 kg hang 1 m along the world's X from the joint. The link is rolled a quarter turn, so its Y is up.
	const weight = 2 * gravity
	for _, c := range []struct {
		pose, settings string
		force, torque  spatial.Vec3
	}{
		{origin, "", spatial.V(0, -weight, 0), spatial.V(0, 0, -weight)},
		{origin, "<frame>parent</frame>", spatial.V(0, 0, -weight), spatial.V(0, weight, 0)},
		{origin, "<frame>parent</frame><measure_direction>parent_to_child</measure_direction>", spatial.V(0, 0, weight), spatial.V(0, -weight, 0)},
		{"0.25 0 0 0 0 1.5707963267949", "<frame>sensor</frame>", spatial.V(-weight, 0, 0), spatial.V(0, 0, -0.75*weight)},
	} {
		f := start(t, plugin("forcetorque", "")+body("1 0 0 1.5707963267949 0 0", "",
			`<joint name="j" type="fixed"><pose>-1 0 0 0 0 0</pose><parent>world</parent><child>l</child>`+
				sensor("ft", "force_torque", c.pose, c.settings)+`</joint>`))
		for _, steps := range []uint64{1, 1500} {
			m := after[*msgs.Wrench](t, f, steps, "/ft")
			nearVector(t, c.settings+" force", m.GetForce(), c.force, 1e-6)
			nearVector(t, c.settings+" torque", m.GetTorque(), c.torque, 1e-6)
		}
		f.Expect()
	}
}

func feeler(rate string) string {
	return `<sensor name="s" type="contact"><update_rate>` + rate + `</update_rate><contact><collision>c</collision></contact></sensor>`
}

const feelerTopic = "/world/w/model/m/link/l/sensor/s/contact"

func TestContactIsSilentInTheAirAndThenCarriesTheWeight(t *testing.T) {
	f := start(t, plugin("contact", "")+ground+body("0 0 0.6 0 0 0", cube+feeler("0"), ""))
	messages := servertest.Listen[*msgs.Contacts](t, f, feelerTopic)
	if f.Step(135); len(messages()) > 0 { // it lands after √(0.2/9.8) = 0.143 s
		t.Error("there are contacts in the air")
	}
	pairs := after[*msgs.Contacts](t, f, 1500, feelerTopic).GetContact()
	if len(pairs) != 1 || pairs[0].GetCollision1().GetName() != "m::l::c" || pairs[0].GetCollision2().GetName() != "ground::l::c" {
		t.Fatalf("got %v", pairs)
	}
	var force spatial.Vec3
	for i, point := range pairs[0].GetPosition() {
		nearVector(t, "a point", point, spatial.V(math.Copysign(0.5, point.GetX()), math.Copysign(0.5, point.GetY()), 0), 1e-3)
		nearVector(t, "a normal", pairs[0].GetNormal()[i], spatial.V(0, 0, 1), 1e-6)
		force = force.Add(pairs[0].GetWrench()[i].GetBody_1Wrench().GetForce().Vec3())
	}
	nearVector(t, "the force", msgs.NewVector3d(force), spatial.V(0, 0, 2*gravity), 1e-3)
	f.Expect()
}

func TestContactGoesOnWhenAWindowHasDoneWithTheContacts(t *testing.T) {
	f := start(t, plugin("contact", "")+ground+body("0 0 0.5 0 0 0", cube+feeler("0"), ""))
	if !f.Request("/world/"+f.World().Name+"/disable_collision", &msgs.Entity{Id: uint64(f.Entity("m::l::c"))}).GetData() {
		t.Fatal("the request was refused")
	}
	if pairs := after[*msgs.Contacts](t, f, 100, feelerTopic).GetContact(); len(pairs) != 1 {
		t.Errorf("got %v", pairs)
	}
}

// bounce starts a ball that touches the ground once in its first 250 steps.
func bounce(t *testing.T, rate string) *servertest.Fixture {
	t.Helper()
	const bouncy = `<surface><bounce><restitution_coefficient>1</restitution_coefficient><threshold>0</threshold></bounce></surface>`
	return start(t, plugin("contact", "")+
		`<model name="ground">`+static+`<link name="l"><collision name="c"><geometry><plane/></geometry>`+bouncy+`</collision></link></model>`+
		body("0 0 1.1 0 0 0", `<collision name="c"><geometry><sphere/></geometry>`+bouncy+`</collision>`+feeler(rate), ""))
}

func TestContactKeepsABounceUntilItIsDue(t *testing.T) {
	for _, rate := range []string{"4", "100", "0"} {
		f := bounce(t, rate)
		messages := servertest.Listen[*msgs.Contacts](t, f, feelerTopic)
		servertest.Ask[*msgs.Empty](f, feelerTopic+"/set_rate", &msgs.Double{Data: 4})
		f.Step(249)
		m := sensortest.Last(t, messages())
		near(t, "the ball's height", f.Pose("m").Position.Z, 1.09, 0.01)
		near(t, "the time of the touch", m.GetContact()[0].GetHeader().GetStamp().Duration().Seconds(), math.Sqrt(0.2/gravity), 0.002)
		if stamp := m.GetHeader().GetStamp().Duration(); stamp != 250*time.Millisecond {
			t.Errorf("the message is stamped %v", stamp)
		}
	}
}

func TestContactForgetsABounceThatWasDueBeforeAnyoneListened(t *testing.T) {
	f := bounce(t, "10")
	f.Step(200)
	messages := servertest.Listen[*msgs.Contacts](t, f, feelerTopic)
	f.Step(100)
	if got := messages(); len(got) > 0 {
		t.Errorf("got %v", got)
	}
}
