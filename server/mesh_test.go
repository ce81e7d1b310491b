package server_test

import (
	"math"
	"testing"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/mesh"
	"github.com/pergola-sim/pergola/server/spatial"
)

func TestBallRestsOnAMeshThatTheProgramRegistered(t *testing.T) {
	meshes := &mesh.Manager{}
	deck := mesh.Part{Positions: []spatial.Vec3{{X: -2, Y: -2, Z: 1}, {X: 2, Y: -2, Z: 1}, {Y: 2, Z: 1}}, Indices: []uint32{0, 1, 2}}
	if err := meshes.Register("deck", deck); err != nil {
		t.Fatal(err)
	}
	f := servertest.Start(t, server.Config{Meshes: meshes, SDF: servertest.World(`
		<model name="deck"><static>true</static><link name="body"><collision name="c">
			<geometry><mesh><uri>name://deck</uri></mesh></geometry></collision></link></model>
		<model name="ball"><pose>0 0 1.6 0 0 0</pose><link name="body"><collision name="c">
			<geometry><sphere><radius>0.5</radius></sphere></geometry></collision></link></model>`)})
	f.Step(500)
	if height := f.Pose("ball").Position.Z; math.Abs(height-1.5) > 1e-3 {
		t.Errorf("the ball is at a height of %v, want 1.5", height)
	}
	f.Expect()
}
