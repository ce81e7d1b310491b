//go:build !nogui

// Package lighttest checks the flashing lights end to end: from the example world,
// through the plugins and the renderer, to the pixels of a camera.
package lighttest

import (
	"math"
	"testing"
	"time"

	"github.com/pergola-sim/pergola/render"
	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/transport"
)

const (
	ms            = time.Millisecond
	horizontalFOV = 1.15
	framePeriod   = 50 * ms
)

// phase is a colour that lasts up to a time in its lamp's period.
type phase struct {
	color string
	until time.Duration
}

// lamps gives, for each light of the example, a point that only it lights, and its pattern.
var lamps = []struct {
	name   string
	point  spatial.Vec3
	phases []phase
}{
	{"light_source1", spatial.V(-0.9, 2.7, 0), []phase{{"white", 501 * ms}, {"dark", 1000 * ms}}},
	{"light_source2", spatial.V(-0.9, 0.9, 0), []phase{{"red", 301 * ms}, {"dark", 1500 * ms}}},
	{"light_source3", spatial.V(-0.7, -0.9, 0), []phase{{"dark", time.Hour}}},
	{"light_source4", spatial.V(-0.9, -2.7, 0), []phase{{"yellow", 1000 * ms}, {"cyan", 2001 * ms}, {"dark", 2300 * ms}}},
	{"led", spatial.V(-2.2, -0.9, 0.4), []phase{{"green", 601 * ms}, {"dark", 800 * ms}, {"red", 1401 * ms}, {"dark", 1600 * ms}}},
}

// colorAt returns what a pattern shows in a frame. A plugin's message acts one step
// after it is sent.
func colorAt(phases []phase, stamp time.Duration) string {
	within := (stamp - ms) % phases[len(phases)-1].until
	for within >= phases[0].until {
		phases = phases[1:]
	}
	return phases[0].color
}

// seenAt names the colour of the pixel on which a point falls.
func seenAt(frame *msgs.Image, camera spatial.Pose, point spatial.Vec3) (name string, rgb []byte) {
	const bright = 170
	width, height := float64(frame.GetWidth()), float64(frame.GetHeight())
	p, focal := camera.Inverse().Apply(point), width/2/math.Tan(horizontalFOV/2)
	u, v := int(width/2-focal*p.Y/p.X), int(height/2-focal*p.Z/p.X)
	rgb = frame.GetData()[v*int(frame.GetStep())+3*u:][:3]
	index := 0
	for channel, value := range rgb {
		if value > bright {
			index |= 1 << channel
		}
	}
	return [...]string{"dark", "red", "green", "yellow", "blue", "magenta", "cyan", "white"}[index], rgb
}

func TestCameraSeesEachPatternAtTheRightTimesAlsoAfterAReset(t *testing.T) {
	home := t.TempDir()
	srv, err := server.New(server.Config{
		File: "flash_light", Register: render.Register, HeadlessRendering: true,
		Getenv: func(name string) string { return map[string]string{"HOME": home, "USERPROFILE": home}[name] },
		Report: func(p problem.Problem) {
			if p.Severity > problem.Note {
				t.Error(p)
			}
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	defer srv.Close()
	inbox := transport.NewInbox()
	node := srv.Bus().NewNodeWithInbox(inbox)
	defer node.Close()

	camera := component.WorldPose(srv.View(), component.FindAnywhere(srv.View(), component.Sensor, "camera"))
	var stamps []time.Duration
	_, err = transport.Subscribe(node, "/camera", func(frame *msgs.Image) {
		stamp := frame.GetHeader().GetStamp().Duration()
		if stamp < framePeriod { // the plugins' first messages have not yet acted
			return
		}
		stamps = append(stamps, stamp)
		for _, lamp := range lamps {
			if got, rgb := seenAt(frame, camera, lamp.point); got != colorAt(lamp.phases, stamp) {
				t.Errorf("at %v %s is %s %v, want %s", stamp, lamp.name, got, rgb, colorAt(lamp.phases, stamp))
			}
		}
	})
	if err != nil {
		t.Fatal(err)
	}

	// The first run is cut short in the second block of a pattern, with lamps dark.
	for _, frames := range []int{35, 48} {
		stamps = nil
		for steps := 0; len(stamps) < frames; steps++ {
			if time.Duration(steps)*ms > time.Duration(frames+2)*framePeriod {
				t.Fatalf("only these frames came: %v", stamps)
			}
			srv.Step(1)
			inbox.Drain()
		}
		if last := stamps[frames-1]; last != time.Duration(frames)*framePeriod {
			t.Errorf("frame %d has the stamp %v", frames, last)
		}
		srv.Reset()
		inbox.Drain()
	}
}
