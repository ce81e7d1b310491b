package trackcontroller_test

import (
	"math"
	"testing"

	"github.com/pergola-sim/pergola/server/internal/rigtest"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/internal/vehicletest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
)

const topics = "/model/conveyor/link/belt/"

// start lays a crate on a static belt. They rub with a coefficient of 0.5.
func start(t *testing.T, params string) *vehicletest.Ground {
	t.Helper()
	belt := vehicletest.Link("belt", "0 0 0.5 0 0 0", 1, vehicletest.Collision("<box><size>9 9 1</size></box>", "<mu>0.5</mu><mu2>0.5</mu2>"))
	crate := vehicletest.Link("link", "0 0 1.05 0 0 0", 1, vehicletest.Collision("<box><size>0.3 0.3 0.1</size></box>", ""))
	return vehicletest.StartWorld(t, `<model name="conveyor"><static>true</static>`+belt+`<link name="sign"/>`+
		rigtest.Plugin("track-controller", "TrackController", params)+`</model><model name="crate">`+crate+"</model>")
}

func TestABeltWakesACrateAndDragsItUpToSpeed(t *testing.T) {
	g := start(t, "<link>belt</link>")
	g.Step(2000)
	g.Publish(topics+"track_cmd_vel", "data: 1")
	g.Step(100)
	g.NearVector("the sliding crate's velocity", g.Velocity("crate::link").Linear, spatial.V(0.5*9.8*0.1, 0, 0), 0.01)
	g.ExpectNoAllocation()
	odometry := servertest.Listen[*msgs.Odometry](t, g, topics+"odometry")
	g.Step(300)
	g.NearVector("the carried crate's velocity", g.Velocity("crate::link").Linear, spatial.V(1, 0, 0), 1e-4)
	last := vehicletest.Last(g, odometry(), 15)
	g.Near("the belt's travel", last.GetPose().GetPosition().GetX(), 0.5, 1e-9)
	g.Near("the belt's speed", last.GetTwist().GetLinear().GetX(), 1, 0)
	g.Expect()
}

func TestOrientationLimitsAndTopics(t *testing.T) {
	g := start(t, "<link>belt</link><track_orientation>0 0 1.5707963268</track_orientation><min_velocity>-0.2</min_velocity>"+
		"<velocity_topic>run</velocity_topic><odometry_topic>ran</odometry_topic><odometry_publish_frequency>5</odometry_publish_frequency>")
	odometry := servertest.Listen[*msgs.Odometry](t, g, "/ran")
	g.Publish("/run", "data: -3")
	g.Step(200)
	g.NearVector("the crate's velocity", g.Velocity("crate::link").Linear, spatial.V(0, -0.2, 0), 1e-4)
	vehicletest.Last(g, odometry(), 1)
	g.Expect()
}

func TestABeltBendsAboutACentreUntilThatIsInfinite(t *testing.T) {
	g := start(t, "<link>belt</link>")
	g.Publish(topics+"track_cmd_vel", "data: 0.4")
	g.Publish(topics+"track_cmd_center_of_rotation", "y: 2 z: 1")
	g.Step(2000)
	fromCentre := g.Pose("crate::link").Position.Sub(spatial.V(0, 2, 1.05))
	g.Near("the radius", fromCentre.Length(), 2, 0.02)
	g.Near("the angle", math.Atan2(fromCentre.X, -fromCentre.Y), 0.4, 0.04)
	g.Publish(topics+"track_cmd_center_of_rotation", "x: nan y: inf")
	g.Step(200)
	g.NearVector("the velocity", g.Pose("crate::link").Rotation.Rotate(g.Velocity("crate::link").Linear), spatial.V(0.4, 0, 0), 1e-3)
	g.Expect()
}

func TestACommandRunsOut(t *testing.T) {
	g := start(t, "<link>belt</link><max_command_age>0.1</max_command_age>")
	odometry := servertest.Listen[*msgs.Odometry](t, g, topics+"odometry")
	for _, travel := range []float64{0.1, 0.2} {
		g.Publish(topics+"track_cmd_vel", "data: 1")
		g.Step(200)
		g.Near("the belt's travel", vehicletest.Last(g, odometry(), 10).GetPose().GetPosition().GetX(), travel, 0.0021)
	}
}

func TestProblemsAreReported(t *testing.T) {
	start(t, "").Expect("error: conveyor: TrackController not loaded: <link> is missing")
	start(t, "\n<link>blet</link>").Expect(`:2: error: conveyor: TrackController not loaded: the model has no link "blet"; did you mean "belt"?`)
	start(t, "<link>sign</link>").Expect(`link "sign" has no collision`)
	g := start(t, "<link>belt</link>")
	g.Publish(topics+"track_cmd_vel", "data: inf")
	g.Step(1)
	g.Expect("track_cmd_vel was ignored")
}

func TestReset(t *testing.T) {
	g := start(t, "<link>belt</link><max_acceleration>1</max_acceleration>")
	vehicletest.ExpectCleanReset[*msgs.Odometry](g, topics+"odometry", func() { g.Publish(topics+"track_cmd_vel", "data: 1") }, func() {})
}
