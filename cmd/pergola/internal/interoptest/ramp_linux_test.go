//go:build interop

package interoptest

import (
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
)

func (s suite) positionOf(name string) spatial.Vec3 {
	s.Helper()
	var poses msgs.Pose_V
	s.echo("/world/lab/pose/info", &poses)
	at := slices.IndexFunc(poses.GetPose(), func(p *msgs.Pose) bool { return p.GetName() == name })
	if at < 0 {
		s.Fatalf("%s has no %s among %v", s.program, name, &poses)
	}
	return poses.GetPose()[at].Spatial().Position
}

func TestGazeboRollsTheBallDownTheRampThatWasBuiltInTheWindow(t *testing.T) {
	t.Parallel()
	saved := filepath.Join(t.TempDir(), "ramp.sdf")
	build := exec.Command("go", "test", "-vet=off", "-tags", "migrated_fynedo", "-count=1", "-v", "-run", "^TestARampAndABall", "../windowtest", "-keep-ramp", saved)
	output, err := build.CombinedOutput()
	if files, _ := filepath.Glob(saved); err != nil || len(files) == 0 {
		t.Fatalf("the test of the window has saved no world: %v\n%s", err, output)
	}
	onPergola, onGazebo := twinServers(t, saved)
	ours, theirs := onPergola[0], onGazebo[0]
	// The ball falls, rolls down the ramp, and then rolls along the ground.
	for _, leg := range []struct {
		steps             uint64
		leastY, mostY, by float64
	}{{200, 1.49, 1.51, 0.001}, {1300, -1.5, 0, 0.02}, {1500, -10, -3, 0.05}} {
		ours.step(leg.steps)
		theirs.step(leg.steps)
		got, want := ours.positionOf("sphere"), theirs.positionOf("sphere")
		t.Logf("after %d more steps Pergola has the ball at %v, %.2g m from Gazebo's", leg.steps, got, got.Sub(want).Length())
		if got.Sub(want).Length() > leg.by || want.Y < leg.leastY || want.Y > leg.mostY {
			t.Errorf("Gazebo has it at %v; want the two within %v m, and Y from %v to %v", want, leg.by, leg.leastY, leg.mostY)
		}
	}
}
