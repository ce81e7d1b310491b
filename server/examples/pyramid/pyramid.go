// Package pyramid is a system that makes a mesh in memory, and drops a model that
// names it as name://pyramid.
package pyramid

import (
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/mesh"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
)

// Register offers the system.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{Filename: "pyramid", New: func() system.System { return &builder{Height: 1} }})
}

const model = `<sdf version="1.11"><model name="pyramid">
  <pose>0 0 1 0 0 0</pose>
  <link name="link">
    <collision name="stone"><geometry><mesh><uri>name://pyramid</uri></mesh></geometry></collision>
    <visual name="stone"><geometry><mesh><uri>name://pyramid</uri></mesh></geometry></visual>
  </link>
</model></sdf>`

type builder struct {
	Height float64 `sdf:"height,positive"`
}

func (b *builder) Configure(setup *system.Setup) error {
	if err := setup.Params.Decode(b); err != nil {
		return err
	}
	err := setup.Loader.Meshes.Register("pyramid", mesh.Part{
		Positions: []spatial.Vec3{{X: -1, Y: -1}, {X: 1, Y: -1}, {X: 1, Y: 1}, {X: -1, Y: 1}, {Z: b.Height}},
		Indices:   []uint32{0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4, 0, 2, 1, 0, 3, 2},
	})
	if err != nil {
		return err
	}
	document, problems := setup.Loader.Parse([]byte(model), "pyramid.go")
	if document == nil {
		return problems
	}
	setup.Report.All(problems)
	component.CreateModel(setup.Entities, setup.World().Entity, document.Model)
	return nil
}
