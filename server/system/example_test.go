package system_test

import (
	"fmt"
	"log"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/examples/dots"
	"github.com/pergola-sim/pergola/server/examples/glide"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/transport"
)

// simulate runs a world for a second, with a plugin compiled in. It prints the last
// message of /height or /camera, and how high the model m is.
func simulate(register func(*system.Registry), world string) {
	sim, err := server.New(server.Config{
		SDF: `<sdf version="1.11"><world name="w"><gravity>0 0 -10</gravity>` + world + `</world></sdf>`,
		// With no home folder the default systems run, and a warning says so.
		Register: register, Getenv: func(string) string { return "" }, Report: func(problem.Problem) {},
	})
	if err != nil {
		log.Fatal(err)
	}
	defer sim.Close()
	inbox, last := transport.NewInbox(), ""
	node := sim.Bus().NewNodeWithInbox(inbox)
	defer node.Close()
	_, _ = transport.Subscribe(node, "/height", func(m *msgs.Double) { last = fmt.Sprintf("reading %.0f, ", m.GetData()) })
	_, _ = transport.Subscribe(node, "/camera", func(m *msgs.Image) { last = fmt.Sprintf("picture of %d bytes, ", len(m.GetData())) })
	sim.Step(1000)
	inbox.Drain()
	fmt.Printf("%sheight %.0f\n", last, component.WorldPose(sim.View(), component.FindAnywhere(sim.View(), component.Model, "m")).Position.Z)
}

type rocket struct {
	Thrust float64 `sdf:"thrust,positive"`
	link   system.Link
}

func (r *rocket) Configure(setup *system.Setup) error {
	model, err := setup.Model()
	if err != nil {
		return err
	}
	r.link = model.CanonicalLink(setup.Entities)
	return setup.Params.Decode(r)
}

func (r *rocket) PreUpdate(_ system.Step, store *ecs.Store) {
	r.link.AddForce(store, spatial.V(0, 0, r.Thrust))
}

// A system that pushes its model up.
func ExampleRegistry_AddSystem() {
	register := func(registry *system.Registry) {
		registry.AddSystem(system.Definition{Filename: "rocket", New: func() system.System { return &rocket{Thrust: 10} }})
	}
	simulate(register, `<model name="m"><link name="l"/><plugin filename="rocket" name=""><thrust>30</thrust></plugin></model>`)
	// Output: height 10
}

type heightGauge struct{}

func (heightGauge) Configure(setup *system.SensorSetup) error {
	system.AddOutput(setup, "", func(_ system.Step, view ecs.View) *msgs.Double {
		return &msgs.Double{Data: component.WorldPose(view, setup.Entity).Position.Z}
	})
	return nil
}

// A type of sensor. The Sensors system runs it, at its <update_rate>.
func ExampleRegistry_AddSensorType() {
	register := func(registry *system.Registry) {
		registry.AddSensorType(system.SensorType{Name: "gauge", New: func() system.Sensor { return heightGauge{} }})
	}
	simulate(register, `<plugin filename="gz-sim-sensors-system" name="gz::sim::systems::Sensors"/>
		<model name="m"><link name="l"><sensor name="s" type="custom" gz:type="gauge"><topic>height</topic></sensor></link></model>`)
	// Output: reading -5, height -5
}

// The package glide is a whole engine in a hundred lines. Its Register calls
//
//	registry.AddPhysicsEngine(func(physics.Options) (physics.Engine, error) { return new(engine), nil }, "glide")
//
// It has no contacts, so the ball falls through the ground.
func ExampleRegistry_AddPhysicsEngine() {
	simulate(glide.Register, `<plugin filename="gz-sim-physics-system" name="gz::sim::systems::Physics">
			<engine><filename>glide</filename></engine>
		</plugin>
		<model name="m"><pose>0 0 1 0 0 0</pose><link name="l"><collision name="c"><geometry><sphere/></geometry></collision></link></model>
		<model name="ground"><static>true</static><link name="l"><collision name="c"><geometry><plane/></geometry></collision></link></model>`)
	// Output: height -4
}

// The package dots is a whole engine in fifty lines. Its Register calls
//
//	registry.AddRenderEngine(func(rendering.Options) (rendering.Engine, error) { return new(engine), nil }, "dots")
func ExampleRegistry_AddRenderEngine() {
	simulate(dots.Register, `<plugin filename="gz-sim-sensors-system" name="gz::sim::systems::Sensors"><render_engine>dots</render_engine></plugin>
		<model name="m"><static>true</static><link name="l"><sensor name="s" type="camera">
			<topic>camera</topic><update_rate>5</update_rate><camera><image><width>10</width><height>10</height></image></camera>
		</sensor></link></model>`)
	// Output: picture of 300 bytes, height 0
}
