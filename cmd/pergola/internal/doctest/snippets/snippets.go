// Package snippets has the manual's Go blocks that stand in no example, so that they are compiled. Nothing calls them.
package snippets

import (
	"context"
	"os"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/render/overlay"
	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/mesh"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/transport"
)

// Editing is from editing.md.
func Editing(host plugin.Host, box ecs.Entity) {
	host.Apply("Lift box", plugin.Move(box, spatial.At(0, 0, 2)))

	drag := host.Begin("Resize box")
	drag.Preview(plugin.Resize(box, spatial.V(2, 1, 1))) // as often as you like
	drag.Commit()
}

// Meshes is from meshes.md.
func Meshes() (*server.Server, error) {
	meshes := &mesh.Manager{}
	err := meshes.Register("ramp", mesh.Part{
		Positions: []spatial.Vec3{{}, {X: 2}, {X: 2, Y: 1, Z: 0.5}},
		Indices:   []uint32{0, 1, 2},
	})
	if err != nil {
		return nil, err
	}
	return server.New(server.Config{File: "yard.sdf", Meshes: meshes})
}

// Topics is from topics.md.
func Topics(ctx context.Context) error {
	bus := transport.NewBus()
	bus.JoinNetwork(os.Getenv)
	defer bus.Close() // delivers what has been sent
	node := bus.NewNode()
	defer node.Close()

	elbow, err := transport.Advertise[*msgs.Double](node, "/model/arm/joint/elbow/0/cmd_pos")
	if err == nil {
		err = elbow.WaitForSubscribers(ctx) // nothing is kept for a subscriber that comes later
	}
	if err == nil {
		elbow.Publish(&msgs.Double{Data: 1})
	}
	return err
}

// View is from view.md.
func View(host plugin.Host, link, model ecs.Entity) {
	layer := plugin.NewLayer(host)
	layer.Show(
		overlay.Shape{Form: overlay.Arrow{To: spatial.V(0, 0, 1)}, Color: overlay.Red, Entity: link, OnTop: true},
		overlay.Shape{Form: overlay.Outline{}, Color: overlay.Yellow, Entity: model},
	)
}

// Worlds is from worlds.md.
func Worlds() (*sdf.Document, problem.List) {
	document, problems := sdf.Loader{}.Load("yard.sdf")
	return document, problems
}
