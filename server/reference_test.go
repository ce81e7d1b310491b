package server_test

import (
	"cmp"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/spatial"
)

type referenceCase struct {
	Commands []struct{ Topic, Text string }
	Checks   []poseCheck
	Warnings []string
}

type poseCheck struct {
	Time              float64
	Link              string
	Position          [3]float64
	PositionTolerance float64     `json:"position_tolerance"`
	Orientation       *[4]float64 `json:"orientation_wxyz"`
	AngleTolerance    float64     `json:"angle_tolerance"`
}

func TestReferenceCases(t *testing.T) {
	files, _ := filepath.Glob("testdata/reference/*.json")
	if len(files) == 0 {
		t.Fatal("no reference cases")
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".json"), func(t *testing.T) {
			t.Parallel()
			var c referenceCase
			content, err := os.ReadFile(file)
			if err == nil {
				err = json.Unmarshal(content, &c)
			}
			if err != nil || len(c.Checks) == 0 {
				t.Fatalf("no checks: %v", err)
			}
			f := servertest.Start(t, server.Config{
				File:   strings.TrimSuffix(file, ".json") + ".sdf",
				Getenv: servertest.Env(map[string]string{"HOME": t.TempDir(), "GZ_SIM_RESOURCE_PATH": "testdata/reference/models"}),
			})
			f.Expect(c.Warnings...)
			for _, command := range c.Commands {
				f.Publish(command.Topic, command.Text)
			}
			slices.SortStableFunc(c.Checks, func(a, b poseCheck) int { return cmp.Compare(a.Time, b.Time) })
			for _, check := range c.Checks {
				f.Step(uint64(math.Round(check.Time*1000)) - f.Iterations())
				check.verify(t, f.Pose(check.Link))
			}
			f.Expect()
		})
	}
}

func (c poseCheck) verify(t *testing.T, pose spatial.Pose) {
	t.Helper()
	want := spatial.V(c.Position[0], c.Position[1], c.Position[2])
	if distance := pose.Position.Sub(want).Length(); !(distance <= c.PositionTolerance) {
		t.Errorf("at %v s %s is at %v, %.4f m from %v; the tolerance is %v", c.Time, c.Link, pose.Position, distance, want, c.PositionTolerance)
	}
	if q := c.Orientation; q != nil {
		turn := spatial.Quat{W: q[0], X: q[1], Y: q[2], Z: q[3]}.Inverse().Mul(pose.Rotation).Angle()
		if !(turn <= c.AngleTolerance) {
			t.Errorf("at %v s %s is turned %.4f rad too far; the tolerance is %v", c.Time, c.Link, turn, c.AngleTolerance)
		}
	}
}

func TestAwkwardInputs(t *testing.T) {
	for file, c := range map[string]struct {
		steps    uint64
		links    map[string][3]float64
		problems []string
	}{
		"loose-xml.sdf":  {steps: 2000, links: map[string][3]float64{"ball::body": {1, -2, 0.1}}},
		"no-normals.sdf": {steps: 2000, links: map[string][3]float64{"ball::body": {0.4, -0.3, 0.6}}},
		"mirrored-mesh.sdf": {
			steps: 2000, links: map[string][3]float64{"left::body": {-2.4, -0.3, 0.6}, "right::body": {2.4, -0.3, 0.1}},
		},
		"leaves-limit.sdf": {steps: 2000, links: map[string][3]float64{"lift::platform": {0, 0, 1.5}}},
		"closed-loop.sdf": {steps: 4000, links: map[string][3]float64{
			"swing::seat": {0.5, 0, 1}, "swing::left": {0, 0, 1.5}, "swing::right": {1, 0, 1.5},
		}},
		"classic-material.sdf": {
			steps: 2000, links: map[string][3]float64{"ball::body": {0, 0, 0.1}},
			problems: []string{`classic-material.sdf:23: warning: ball: system "libgazebo_ros_p3d.so" not loaded`},
		},
	} {
		t.Run(file, func(t *testing.T) {
			f := servertest.Start(t, server.Config{File: filepath.Join("testdata/inputs", file)})
			f.Step(c.steps)
			for link, position := range c.links {
				poseCheck{Link: link, Position: position, PositionTolerance: 0.01}.verify(t, f.Pose(link))
			}
			f.Expect(c.problems...)
		})
	}
}
