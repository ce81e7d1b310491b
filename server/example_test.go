package server_test

import (
	"fmt"
	"log"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
)

const ballModel = `<sdf version="1.11"><model name="ball"><pose>0 0 10 0 0 0</pose><link name="body"/></model></sdf>`

// Drop a ball for a second, and see where it is.
func Example() {
	srv, err := server.New(server.Config{SDF: ballModel})
	if err != nil {
		log.Fatal(err)
	}
	defer srv.Close()
	srv.Step(1000)
	ball := component.FindAnywhere(srv.View(), component.Model, "ball")
	fmt.Printf("after %v: z = %.1f m\n", srv.SimTime(), component.WorldPose(srv.View(), ball).Position.Z)
	// Output: after 1s: z = 5.1 m
}

// thruster pushes its model upwards with the <force> that it is given.
type thruster struct {
	link  ecs.Entity
	force float64
}

func (t *thruster) Configure(setup *system.Setup) error {
	t.link = component.CanonicalLink.Of(setup.Entities, setup.Entity)
	t.force = setup.Params.Float("force", 0)
	return nil
}

func (t *thruster) PreUpdate(_ system.Step, entities *ecs.Store) {
	component.AddWrench(entities, t.link, spatial.Wrench{Force: spatial.V(0, 0, t.force)})
}

// Register a system of your own, and attach it to a model.
func Example_ownSystem() {
	srv, err := server.New(server.Config{
		SDF: ballModel,
		Register: func(registry *system.Registry) {
			registry.AddSystem(system.Definition{Filename: "thruster", New: func() system.System { return &thruster{} }})
		},
		Plugins: []server.PluginInfo{
			{EntityType: "model", EntityName: "ball", Filename: "thruster", Parameters: "<force>11.8</force>"},
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	defer srv.Close()
	srv.Step(1000)
	ball := component.FindAnywhere(srv.View(), component.Model, "ball")
	fmt.Printf("z = %.1f m\n", component.WorldPose(srv.View(), ball).Position.Z)
	// Output: z = 11.0 m
}
