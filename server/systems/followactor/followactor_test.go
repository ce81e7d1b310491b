package followactor_test

import (
	"testing"

	"github.com/pergola-sim/pergola/server/internal/bodytest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
)

func start(t *testing.T, params ...string) *bodytest.World {
	t.Helper()
	return bodytest.Start(t, bodytest.Model("ball", "0 3 9", "static=true"),
		`<actor name="a"><pose>0 0 1 0 0 0</pose>`+bodytest.Link("l", 1)+bodytest.Plugin("follow-actor", "FollowActor", params...)+"</actor>")
}

func TestWalksUpToItsTargetUnlessThatIsFar(t *testing.T) {
	w := start(t, "target=ball", "velocity=1", "min_distance=1")
	for range 2 {
		w.Step(500)
		w.NearVec("the actor", w.Pose("a").Position, spatial.V(0, 0.5, 1), 1e-9)
		w.NearVec("its heading", w.Pose("a").Rotation.Rotate(spatial.V(1, 0, 0)), spatial.V(0, 1, 0), 1e-9)
		w.Step(2000)
		w.Request("/world/w/set_pose", &msgs.Pose{Name: "ball", Position: &msgs.Vector3D{Y: 6.1}})
		w.Step(500)
		w.NearVec("the actor", w.Pose("a").Position, spatial.V(0, 2, 1), 2e-3)
		w.Reset()
	}
	w.Expect()
}

func TestMistakesAreReported(t *testing.T) {
	start(t, "target=cube").Expect(`nothing called "cube"`)
	start(t, "target=ball", "animation=run").Expect(`no animation "run"`)
}
