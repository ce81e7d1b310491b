package mujoco_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/physics/mujoco"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
)

const (
	manual     = "../../../docs/mujoco.md"
	references = "../../testdata/reference"
)

type poseCheck struct {
	Time              float64
	Link              string
	Position          [3]float64
	PositionTolerance float64     `json:"position_tolerance"`
	Orientation       *[4]float64 `json:"orientation_wxyz"`
	AngleTolerance    float64     `json:"angle_tolerance"`
}

// published returns the cases that the manual names under a heading. In a table, only the first column counts.
func published(t *testing.T, heading string) (names []string) {
	t.Helper()
	text, err := os.ReadFile(manual)
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(text), "\n### "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n#")
	for line := range strings.Lines(section) {
		line, _, _ = strings.Cut(strings.TrimPrefix(line, "|"), "|")
		for _, match := range regexp.MustCompile("`([a-z_]+)`").FindAllStringSubmatch(line, -1) {
			names = append(names, match[1])
		}
	}
	return names
}

func TestTheManualSaysWhichReferenceCasesPass(t *testing.T) {
	needLibrary(t)
	passing, failing := published(t, "Cases that pass"), published(t, "Cases that fail")
	files, _ := filepath.Glob(filepath.Join(references, "*.json"))
	if len(files) == 0 || len(files) != len(passing)+len(failing) {
		t.Errorf("there are %d cases, and %s lists %d that pass and %d that fail", len(files), manual, len(passing), len(failing))
	}
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".json")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			misses := strings.Join(runCase(t, name), "\n")
			switch {
			case misses == "" && !slices.Contains(passing, name):
				t.Errorf("it passes, but %s does not say so", manual)
			case misses != "" && !slices.Contains(failing, name):
				t.Errorf("it fails, but %s does not say so:\n%s", manual, misses)
			case misses != "":
				t.Log(misses)
			}
		})
	}
}

func runCase(t *testing.T, name string) (misses []string) {
	var c struct {
		Commands []struct{ Topic, Text string }
		Checks   []poseCheck
	}
	content, err := os.ReadFile(filepath.Join(references, name+".json"))
	if err == nil {
		err = json.Unmarshal(content, &c)
	}
	if err != nil || len(c.Checks) == 0 {
		t.Fatalf("no checks: %v", err)
	}
	f := servertest.Start(t, server.Config{
		File: filepath.Join(references, name+".sdf"), Register: mujoco.Register, PhysicsEngine: "mujoco",
		Getenv: servertest.Env(map[string]string{"HOME": t.TempDir(), "GZ_SIM_RESOURCE_PATH": filepath.Join(references, "models")}),
	})
	for _, command := range c.Commands {
		f.Publish(command.Topic, command.Text)
	}
	slices.SortStableFunc(c.Checks, func(a, b poseCheck) int { return cmp.Compare(a.Time, b.Time) })
	for _, check := range c.Checks {
		f.Step(uint64(math.Round(check.Time*1000)) - f.Iterations())
		if miss := check.miss(f.Pose(check.Link)); miss != "" {
			misses = append(misses, fmt.Sprintf("at %v s %s is %s", check.Time, check.Link, miss))
		}
	}
	if problems := f.Problems(); problems.Has(problem.Error) {
		t.Errorf("the run has errors:\n%v", problems)
	}
	return misses
}

func (c poseCheck) miss(pose spatial.Pose) string {
	want := spatial.V(c.Position[0], c.Position[1], c.Position[2])
	if distance := pose.Position.Sub(want).Length(); !(distance <= c.PositionTolerance) {
		return fmt.Sprintf("%.4f m off, where %v is allowed", distance, c.PositionTolerance)
	}
	if q := c.Orientation; q != nil {
		if angle := (spatial.Quat{W: q[0], X: q[1], Y: q[2], Z: q[3]}).Inverse().Mul(pose.Rotation).Angle(); !(angle <= c.AngleTolerance) {
			return fmt.Sprintf("%.4f rad off, where %v is allowed", angle, c.AngleTolerance)
		}
	}
	return ""
}
