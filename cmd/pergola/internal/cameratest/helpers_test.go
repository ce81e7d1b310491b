// Package cameratest tries the Sensors system with the real renderer, which no package under server may import.
package cameratest

import (
	"encoding/binary"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/render"
	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/transport"
)

// configure gives config the renderer and an empty home folder. Unless it has
// its own Report, any warning that matters fails the test.
func configure(t *testing.T, config server.Config) server.Config {
	t.Helper()
	config.Register, config.HeadlessRendering = render.Register, true
	if config.Getenv == nil {
		config.Getenv = environment(t, "")
	}
	if config.Report == nil {
		config.Report = func(p problem.Problem) {
			if matters(p) {
				t.Error(p)
			}
		}
	}
	return config
}

// matters passes over the stand-ins that the example worlds use with no network.
func matters(p problem.Problem) bool {
	return p.Severity >= problem.Warning && !strings.Contains(p.Message, "stand-in")
}

func environment(t *testing.T, serverConfig string) func(string) string {
	t.Helper()
	home := t.TempDir()
	variables := map[string]string{"HOME": home, "USERPROFILE": home, "GZ_SIM_SERVER_CONFIG_PATH": serverConfig}
	return func(name string) string { return variables[name] }
}

// firstMessages takes one step, and returns what came on each topic that carries pictures or calibrations.
// It sends a trigger first to whatever waits for one.
func firstMessages(t *testing.T, config server.Config) map[string]proto.Message {
	t.Helper()
	srv, err := server.New(configure(t, config))
	if err != nil {
		t.Fatal(err)
	}
	inbox := transport.NewInbox()
	node := srv.Bus().NewNodeWithInbox(inbox)
	messages := map[string]proto.Message{}
	for _, topic := range srv.Bus().Topics() {
		switch topic.Type {
		case "gz.msgs.Image", "gz.msgs.PointCloudPacked", "gz.msgs.CameraInfo":
			_, err = transport.Subscribe(node, topic.Name, func(message proto.Message) { messages[topic.Name] = message })
		case "gz.msgs.Boolean":
			err = srv.Bus().PublishText(topic.Name, "data: true")
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	srv.Step(1)
	srv.Close()
	inbox.Drain()
	return messages
}

func on[M proto.Message](t *testing.T, messages map[string]proto.Message, topic string) M {
	t.Helper()
	message, ok := messages[topic].(M)
	if !ok {
		t.Fatalf("no %T came on %s", message, topic)
	}
	return message
}

func floats(t *testing.T, data []byte) []float32 {
	t.Helper()
	values := make([]float32, len(data)/4)
	if _, err := binary.Decode(data, binary.LittleEndian, values); err != nil {
		t.Fatal(err)
	}
	return values
}
