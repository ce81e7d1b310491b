//go:build interop

package interoptest

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/statelog"
	"github.com/pergola-sim/pergola/server/transport"
)

// recordDrop records two seconds, enough for key frames. After the first, the wall gives way to a crate.
func recordDrop(h host, options statelog.Options) {
	h.Helper()
	srv, err := server.New(server.Config{File: "testdata/drop.sdf", Record: &options, Getenv: h.getenv})
	h.must(err)
	defer srv.Close()
	srv.Step(1000)
	node, ignore := srv.Bus().NewNodeWithInbox(transport.NewInbox()), func(*msgs.Boolean, error) {}
	crate := `<sdf version="1.11"><model name="crate"><static>true</static><pose>7 0 2 0 0 0</pose><link name="l"/></model></sdf>`
	transport.CallAsync(node, "/world/lab/create", &msgs.EntityFactory{From: &msgs.EntityFactory_Sdf{Sdf: crate}}, ignore)
	transport.CallAsync(node, "/world/lab/remove", &msgs.Entity{Name: "wall"}, ignore)
	srv.Step(1000)
}

// expectPlayed waits until a player has the ball where it was after some steps, beside one other model.
func (s suite) expectPlayed(steps float64, present, absent string) {
	s.Helper()
	s.eventually(func() error {
		var poses msgs.Pose_V
		s.echo("/world/default/pose/info", &poses)
		find := func(name string) int {
			return slices.IndexFunc(poses.GetPose(), func(p *msgs.Pose) bool { return p.GetName() == name })
		}
		if find("ball") < 0 || find(present) < 0 || find(absent) >= 0 {
			return fmt.Errorf("the poses are %v, want the ball and the %s, and no %s", &poses, present, absent)
		}
		ball, height := poses.GetPose()[find("ball")].Spatial(), 10-10e-6*steps*(steps+1)/2
		if math.Abs(ball.Position.Z-height) > 1e-6 || ball.Position.Y != 2 || math.Abs(ball.Rotation.Angle()-0.5) > 1e-6 {
			return fmt.Errorf("the ball is at %v, want a height of %v", ball, height)
		}
		return nil
	})
}

func TestGazeboPlaysPergolasLog(t *testing.T) {
	t.Parallel()
	for _, extension := range []string{"", ".zip"} {
		pergola, gazebo := bothSuites(t)
		folder := filepath.Join(t.TempDir(), "drop")
		recordDrop(pergola.host, statelog.Options{Path: folder, Compress: extension != ""})
		player := gazebo.start(gazebo.program, "sim", "-s", "-r", "--playback", folder+extension)
		t.Cleanup(func() {
			if t.Failed() {
				t.Logf("gz sim said:\n%s%s", &player.stdout, &player.stderr)
			}
		})
		pergola.expectPlayed(2000, "crate", "wall")
		gazebo.call("/world/default/playback/control", "LogPlaybackControl", "Boolean", "pause: true, seek {nsec: 500000000}")
		pergola.expectPlayed(500, "wall", "crate")
		player.kill()
	}
}
