package trajectoryfollower_test

import (
	"math"
	"testing"

	"github.com/pergola-sim/pergola/server/internal/rigtest"
	"github.com/pergola-sim/pergola/server/internal/vehicletest"
	"github.com/pergola-sim/pergola/server/spatial"
)

// start floats a link of 2 kg, whose inertia is 0.008, at x = 1 and facing along y.
func start(t *testing.T, params string) *vehicletest.Ground {
	t.Helper()
	return vehicletest.StartWorld(t, `<gravity>0 0 0</gravity><model name="car">`+vehicletest.Link("base", "1 0 3 0 0 1.5707963268", 2, "")+
		rigtest.Plugin("trajectory-follower", "TrajectoryFollower", "<link_name>base</link_name><force>4</force><torque>0.008</torque>"+params)+"</model>")
}

func TestTurnsTowardsTheFirstWaypointOrIsPushedThere(t *testing.T) {
	for path, want := range map[string]struct{ push, twist float64 }{
		"<waypoints><waypoint>1 5</waypoint></waypoints>":                                          {2, 0},
		"<waypoints><waypoint>0 5</waypoint></waypoints>":                                          {0, 1},
		"<waypoints><waypoint>0 5</waypoint></waypoints><bearing_tolerance>12</bearing_tolerance>": {2, 0},
		"<waypoints><waypoint>1 5</waypoint></waypoints><range_tolerance>5.1</range_tolerance>":    {0, 0},
		"<waypoints><waypoint>1 0.4</waypoint><waypoint>2 5</waypoint></waypoints>":                {0, -1},
		"<line><direction>0</direction><length>5</length></line>":                                  {2, 0},
		"<line><direction>1</direction><length>5</length></line>":                                  {0, 1},
		"<circle><radius>5</radius></circle>":                                                      {0, -1},
	} {
		g := start(t, path)
		g.Step(100)
		velocity := g.Velocity("car::base")
		g.NearVector("the acceleration for "+path, velocity.Linear.Scale(10), spatial.V(want.push, 0, 0), 0.021)
		g.NearVector("the angular acceleration for "+path, velocity.Angular.Scale(10), spatial.V(0, 0, want.twist), 0.011)
		g.ExpectNoAllocation()
		g.Expect()
	}
}

func TestOnlyALoopTurnsBackFromTheLastWaypoint(t *testing.T) {
	const line = "<line><direction>0</direction><length>1.5</length></line>"
	for loop, spin := range map[string]float64{"<loop>false</loop>": 0, "<loop>true</loop>": 0.2} {
		g := start(t, line+loop)
		g.Step(1200) // It comes within half a metre of the end after one second.
		velocity := g.Velocity("car::base")
		g.Near("the speed", velocity.Linear.Length(), 2, 0.01)
		g.Near("the spin", math.Abs(velocity.Angular.Z), spin, 0.01)
	}
}

func TestSpinIsStoppedOnTheBearing(t *testing.T) {
	g := start(t, "<waypoints><waypoint>-9 100</waypoint></waypoints><zero_vel_on_bearing_reached>true</zero_vel_on_bearing_reached>")
	g.Step(600)
	g.Near("the spin", g.Velocity("car::base").Angular.Z, 0, 1e-9)
	g.Near("the turn", g.Pose("car::base").Rotation.Angle()-math.Pi/2, math.Atan(0.1)-math.Pi/180, 1e-3)
}

func TestPauseAndReset(t *testing.T) {
	g := start(t, "<line><direction>0</direction><length>5</length></line>")
	g.Step(100)
	first := g.Pose("car::base")
	g.Publish("/model/car/trajectory_follower/pause", "data: true")
	g.Step(100)
	g.Near("the speed while paused", g.Velocity("car::base").Linear.X, 0.2, 0.003)
	g.Reset()
	g.Step(100)
	g.NearVector("the link after a reset", g.Pose("car::base").Position, first.Position, 0)
}

func TestBadPathsAreReported(t *testing.T) {
	for path, want := range map[string]string{
		"":             "error: car: TrajectoryFollower not loaded: there is no path to follow",
		"<waypoints/>": "<waypoints> is empty",
		"<circle/>":    "<radius>",
		"<waypoints>\n<waypoint>1</waypoint></waypoints>":   `:2: error: car: TrajectoryFollower not loaded: <waypoint> is "1"`,
		"<waypoints><waypoint>1 2 3</waypoint></waypoints>": "warning: car: the height of the <waypoint> is ignored",
		"<circle><radius>1</radius></circle><line>x</line>": "warning: car: <line>",
	} {
		start(t, path).Expect(want)
	}
}
