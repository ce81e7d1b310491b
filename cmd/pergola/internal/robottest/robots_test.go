// Package robottest has each example robot do its job, with no window.
package robottest

import (
	"bytes"
	"fmt"
	"math"
	"testing"

	"github.com/pergola-sim/pergola/render"
	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/simtest"
	"github.com/pergola-sim/pergola/server/spatial"
)

// open fails the test on any warning.
func open(t *testing.T, example string) *simtest.World {
	t.Helper()
	return simtest.Start(t, server.Config{File: example, Register: render.Register, HeadlessRendering: true})
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.4f, want %.4f", what, got, want)
	}
}

func heading(pose spatial.Pose) float64 {
	_, _, yaw := pose.Rotation.RPY()
	return yaw
}

func uprightness(pose spatial.Pose) float64 { return pose.Rotation.Rotate(spatial.V(0, 0, 1)).Z }

func TestTheRoverSeesItsRoom(t *testing.T) {
	w := open(t, "rover")
	scans, pictures := simtest.Listen[*msgs.LaserScan](w, "/scan"), simtest.Listen[*msgs.Image](w, "/camera")
	lit := map[bool]bool{}
	for range 8 {
		w.Step(100)
		lit[component.Light.Of(w.View(), component.FindAnywhere(w.View(), component.Light, "red_beacon::link::lamp")).Attenuation.Range > 0] = true
	}
	if len(scans()) < 8 || len(pictures()) < 7 || len(lit) != 2 {
		t.Fatalf("there are %d scans and %d pictures, and the beacon was lit: %v", len(scans()), len(pictures()), lit)
	}
	// The lidar starts at x = -2.3, and its first ray points back.
	ranges := scans()[7].GetRanges()
	near(t, "the wall behind", ranges[0], 1.7, 0.02)
	near(t, "the wall to the right", ranges[90], 3, 0.02)
	near(t, "the first pin", ranges[180], 3.83, 0.04)

	picture := pictures()[6]
	at := 3 * (200*320 + 160)
	if lane := picture.GetData()[at : at+3]; int(lane[0]) < int(lane[2])+30 || bytes.Equal(lane, picture.GetData()[:3]) {
		t.Errorf("the wooden lane is %v in the picture", lane)
	}
}

func TestTheRoverTurnsAndBowls(t *testing.T) {
	w := open(t, "rover")
	w.Publish("/cmd_vel", "angular {z: 1.5}")
	w.Step(1000)
	near(t, "the turn", heading(w.Pose("rover")), 1.5, 0.05)
	w.Reset()
	w.Publish("/cmd_vel", "linear {x: 1.5}")
	w.Step(3200)
	w.Publish("/cmd_vel", "")
	w.Step(1200)
	near(t, "the distance", w.Pose("rover").Position.X+2.2, 1.5*3.2-1.5*1.5/6+1.5*1.5/8, 0.15)
	fallen := 0
	for i := range 6 {
		if uprightness(w.Pose(fmt.Sprint("pin_", i+1))) < 0.5 {
			fallen++
		}
	}
	if fallen < 3 {
		t.Errorf("%d pins fell", fallen)
	}
}

func TestTheArmPutsEachBlockInTheTray(t *testing.T) {
	w := open(t, "arm")
	slide := func(joint string, to float64, steps uint64) {
		w.Publish("/model/arm/joint/"+joint+"/0/cmd_pos", fmt.Sprint("data: ", to))
		w.Step(steps)
	}
	blocks := []string{"red_block", "blue_block", "yellow_block"}
	for i, block := range blocks {
		slide("turn", -0.5*float64(i)+0.02, 2200) // No hand on a slider is exact.
		slide("shoulder", 0.45, 800)
		slide("grip", 0.05, 500)
		slide("shoulder", 0, 800)
		slide("turn", 0.85+0.15*float64(i), 2300)
		near(t, "the height of "+block+" in the hand", w.Pose(block).Position.Z, 0.78+0.258, 0.005)
		slide("shoulder", 0.42, 800)
		slide("grip", 0, 500)
		slide("shoulder", 0, 800)
	}
	for _, block := range blocks {
		in := w.Pose("tray").Inverse().Mul(w.Pose(block)).Position
		if math.Abs(in.X) > 0.11 || math.Abs(in.Y) > 0.13 || math.Abs(in.Z-0.038) > 0.002 {
			t.Errorf("%s is at %.3f in the tray", block, in)
		}
	}
}

func TestTheQuadcopterFliesThroughAGateHoversAndLands(t *testing.T) {
	w := open(t, "quadcopter")
	hold := func(command string, steps uint64) spatial.Pose {
		w.Publish("/quadcopter/cmd_vel", command)
		w.Step(steps)
		w.Publish("/quadcopter/cmd_vel", "")
		w.Step(2000)
		return w.Pose("quadcopter")
	}
	near(t, "the height", hold("linear {z: 1.2}", 1400).Position.Z, 0.12+1.2*1.4, 0.1)
	beyond := hold("linear {x: 2}", 3500).Position
	near(t, "the distance past the gate at 5 m", beyond.X, 2*3.5, 0.4)
	near(t, "the height there", beyond.Z, 1.8-2*2/9.8, 0.1) // It leans while it speeds up, and so dips by v²/g.
	near(t, "the drift in a hover", hold("", 0).Position.Sub(beyond).Length(), 0, 0.05)
	near(t, "the slide", hold("linear {y: 1.5}", 1000).Position.Y, 1.5, 0.2)
	near(t, "the turn", heading(hold("angular {z: 1.2}", 1000)), 1.2, 0.1)
	landed := hold("linear {z: -1.2}", 2500)
	near(t, "the height on the ground", landed.Position.Z, 0.1, 0.01)
	near(t, "its uprightness", uprightness(landed), 1, 0.001)
}
