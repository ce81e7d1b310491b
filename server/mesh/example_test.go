package mesh_test

import (
	"fmt"
	"log"

	"github.com/pergola-sim/pergola/server/mesh"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// A program makes a mesh, and a model uses it by name. A server takes the manager
// as its Config.Meshes.
func ExampleManager_Register() {
	meshes := &mesh.Manager{}
	err := meshes.Register("ramp", mesh.Part{
		Positions: []spatial.Vec3{{}, {X: 2}, {X: 2, Y: 1, Z: 0.5}},
		Indices:   []uint32{0, 1, 2},
	})
	if err != nil {
		log.Fatal(err)
	}
	document, problems := sdf.Loader{Meshes: meshes}.Parse([]byte(`<sdf version="1.12">
		<model name="ramp"><link name="body"><collision name="slope">
			<geometry><mesh><uri>name://ramp</uri></mesh></geometry>
		</collision></link></model></sdf>`), "ramp.sdf")
	if err := problems.Err(); err != nil {
		log.Fatal(err)
	}
	fmt.Println(document.Model.Links[0].Collisions[0].Geometry.Mesh.Bounds())
	// Output: {0 0 0} {2 1 0.5}
}
