package server_test

import (
	"encoding/json"
	"math"
	"os"
	"testing"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/system"
)

// jointSpeeds returns the speed of each driven joint at a time. angle reads a joint.
type jointSpeeds func(seconds float64, angle func(joint string) float64) map[string]float64

// The poses in testdata/wheeled were recorded in Gazebo, under its drive systems. These
// are the joint speeds that those systems make of each case's command.
var wheeledCases = map[string]jointSpeeds{
	"diff_drive": func(seconds float64, _ func(string) float64) map[string]float64 {
		forward, aside := min(seconds, 0.5), min(2*seconds, 0.4)*0.4/2
		return map[string]float64{"robot::left_axle": (forward - aside) / 0.1, "robot::right_axle": (forward + aside) / 0.1}
	},
	"skid_steer": func(seconds float64, _ func(string) float64) map[string]float64 {
		forward, aside := min(seconds, 0.5), min(2*seconds, 0.5)*0.5/2
		left, right := (forward-aside)/0.1, (forward+aside)/0.1
		return map[string]float64{
			"robot::front_left_axle": left, "robot::front_right_axle": right,
			"robot::rear_left_axle": left, "robot::rear_right_axle": right,
		}
	},
	"mecanum": func(float64, func(string) float64) map[string]float64 {
		const forward, left, aside, radius = 0.2, 0.3, 0.25 * (0.45 + 0.5) / 2, 0.08
		return map[string]float64{
			"robot::front_left_axle": (forward - left - aside) / radius, "robot::front_right_axle": (forward + left + aside) / radius,
			"robot::rear_left_axle": (forward + left - aside) / radius, "robot::rear_right_axle": (forward - left + aside) / radius,
		}
	},
	"ackermann": func(seconds float64, angle func(string) float64) map[string]float64 {
		const wheelbase, halfTrack, radius, lock, gain = 0.8, 0.3, 0.12, 0.6, 10
		forward := min(seconds, 0.8)
		circle := max(forward/min(seconds, 0.3), wheelbase/math.Sin(lock))
		steer := func(joint string, offset float64) float64 {
			return gain * (math.Atan(wheelbase/(circle+offset)) - angle(joint))
		}
		return map[string]float64{
			"car::rear_left_axle":       forward * (1 - halfTrack/circle) / radius,
			"car::rear_right_axle":      forward * (1 + halfTrack/circle) / radius,
			"car::front_left_steering":  steer("car::front_left_steering", -halfTrack),
			"car::front_right_steering": steer("car::front_right_steering", halfTrack),
		}
	},
}

func TestWheeledRobotsDriveAsInGazebo(t *testing.T) {
	for name, speeds := range wheeledCases {
		t.Run(name, func(t *testing.T) {
			var c referenceCase
			content, err := os.ReadFile("testdata/wheeled/" + name + ".json")
			if err == nil {
				err = json.Unmarshal(content, &c)
			}
			if err != nil || len(c.Checks) == 0 {
				t.Fatalf("no checks: %v", err)
			}
			var f *servertest.Fixture
			drive := func(step system.Step, entities *ecs.Store) {
				angle := func(joint string) float64 { return component.JointState.Of(entities, f.Entity(joint)).Position[0] }
				for joint, speed := range speeds(step.SimTime.Seconds(), angle) {
					component.CommandJoint(entities, f.Entity(joint), 0, physics.Velocity, speed)
				}
			}
			f = servertest.Start(t, withScripts(server.Config{File: "testdata/wheeled/" + name + ".sdf"}, scripted{preUpdate: drive}))
			for _, check := range c.Checks {
				f.Step(uint64(math.Round(check.Time*1000)) - f.Iterations())
				check.verify(t, f.Pose(check.Link))
			}
			f.Expect()
		})
	}
}
