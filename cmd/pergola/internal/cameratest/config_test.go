package cameratest

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pergola-sim/pergola/assets"
	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/transport"
)

const sensorsConfig = "../../../../assets/config/rendering_sensors_server.config"

func TestSimpleCameraSeesGreyWhereTheWindowIsBlue(t *testing.T) {
	messages := firstMessages(t, server.Config{File: "simple_camera", Getenv: environment(t, sensorsConfig)})
	picture := on[*msgs.Image](t, messages, "/camera")
	if picture.GetWidth() != 320 || picture.GetHeight() != 240 {
		t.Fatalf("the picture is %d by %d", picture.GetWidth(), picture.GetHeight())
	}
	pixel := func(x, y int) []byte { return picture.GetData()[3*(320*y+x):][:3] }
	if sky := pixel(5, 5); !bytes.Equal(sky, []byte{218, 218, 218}) {
		t.Errorf("the background is %v, want SDF's default grey", sky)
	}
	if ball := pixel(160, 135); ball[0] < ball[2]+50 {
		t.Errorf("the ball is %v, want yellow", ball)
	}
	for x := 1; x < 320; x++ {
		if differ(pixel(x-1, 235), pixel(x, 235)) {
			t.Fatalf("a line crosses the ground at x = %d", x)
		}
	}
}

func await[T any](t *testing.T, what string, from <-chan T) T {
	t.Helper()
	select {
	case value := <-from:
		return value
	case <-time.After(2 * time.Minute):
		t.Fatal("timed out waiting for " + what)
		panic("unreachable")
	}
}

func TestAddingSensorsToServerConfigStartsThePictures(t *testing.T) {
	path := filepath.Join(t.TempDir(), "server.config")
	save := func(content []byte) {
		if err := os.WriteFile(path, content, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	save(assets.ServerConfig())
	warnings, changes := make(chan problem.Problem, 100), make(chan server.SystemsChange, 100)
	srv, err := server.New(configure(t, server.Config{
		File: "simple_camera", Running: true, Getenv: environment(t, path),
		OnSystems: func(change server.SystemsChange) { changes <- change },
		Report: func(p problem.Problem) {
			if matters(p) {
				warnings <- p
			}
		},
	}))
	if err != nil {
		t.Fatal(err)
	}
	defer srv.Close()
	if warning := await(t, "the warning", warnings).Error(); !strings.Contains(warning, "camera::link::camera") || !strings.Contains(warning, "gz-sim-sensors-system") {
		t.Errorf("the warning is %q", warning)
	}
	hasPictures := func() bool {
		return slices.ContainsFunc(srv.Bus().Topics(), func(topic transport.TopicInfo) bool { return topic.Name == "/camera" && topic.Publishers > 0 })
	}
	if hasPictures() {
		t.Error("there is a topic without the Sensors system")
	}

	node := srv.Bus().NewNode()
	defer node.Close()
	pictures := make(chan *msgs.Image, 1)
	if _, err := transport.Subscribe(node, "/camera", func(picture *msgs.Image) {
		select {
		case pictures <- picture:
		default:
		}
	}); err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	running.Go(func() {
		if err := srv.Run(ctx, 0); err != nil {
			t.Error(err)
		}
	})

	withSensors, err := os.ReadFile(sensorsConfig)
	if err != nil {
		t.Fatal(err)
	}
	save(withSensors)
	if values := distinctValues(t, await(t, "a picture", pictures)); values < 20 {
		t.Errorf("the picture has only %d different values", values)
	}
	save(assets.ServerConfig())
	for removed := false; !removed; {
		change := await(t, "Sensors to go", changes)
		removed = len(change.Removed) > 0 && !change.Has("sensors")
	}
	if hasPictures() {
		t.Error("the topic outlived the Sensors system")
	}
}
