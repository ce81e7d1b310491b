package detachablejoint_test

import (
	"slices"
	"testing"

	"github.com/pergola-sim/pergola/server/internal/bodytest"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
)

func crane(name, pose string, children ...string) string {
	return bodytest.Model(name, pose, append(children, bodytest.Link("hook", 1), `<joint name="mast" type="fixed"><parent>world</parent><child>hook</child></joint>`,
		bodytest.Plugin("detachable-joint", "DetachableJoint", "parent_link=hook", "child_model=load", "child_link=l"))...)
}

func load() string { return bodytest.Model("load", "1 0 0", bodytest.Link("l", 5)) }

func TestLetsGoAndTakesHoldWhereTheLoadIs(t *testing.T) {
	w := bodytest.Start(t, crane("crane", "0 0 0"), load())
	w.ExpectCleanReset("load::l", "/model/crane/detachable_joint/detach", "")
	states := servertest.Listen[*msgs.StringMsg](t, w, "/model/load/detachable_joint/state")
	w.Step(100)
	w.NearVec("the load", w.Pose("load").Position, spatial.V(1, 0, 0), 1e-9)
	w.ExpectNoAllocation()
	w.Publish("/model/crane/detachable_joint/detach", "")
	w.Step(500)
	fallen := w.Pose("load").Position
	w.NearVec("the load", fallen, spatial.V(1, 0, -4.9*0.25), 3e-3)
	w.Publish("/model/crane/detachable_joint/attach", "")
	w.Step(200)
	w.NearVec("the load", w.Pose("load").Position, fallen, 1e-9)
	w.Request("/world/w/remove", &msgs.Entity{Name: "load", Type: msgs.Entity_MODEL})
	w.Step(2)
	var got []string
	for _, state := range states() {
		got = append(got, state.GetData())
	}
	if want := []string{"attached", "detached", "attached", "detached"}; !slices.Equal(got, want) {
		t.Errorf("got the states %v, want %v", got, want)
	}
	w.Expect()
}

func TestEachCopyHoldsItsOwnLoad(t *testing.T) {
	w := bodytest.Start(t, crane("a", "0 0 0", load()), crane("b", "5 0 0", load()))
	w.Publish("/model/a/detachable_joint/detach", "")
	w.Step(100)
	w.Near("the speed of a's load", w.Velocity("a::load::l").Linear.Z, -0.98, 1e-9)
	w.Near("the speed of b's", w.Velocity("b::load::l").Linear.Z, 0, 1e-9)
}

func TestACloneCanLetGo(t *testing.T) {
	w := bodytest.Start(t, crane("a", "0 0 0", load()))
	w.Step(1)
	w.Request("/world/w/create", &msgs.EntityFactory{From: &msgs.EntityFactory_CloneName{CloneName: "a"}, Name: "b"})
	w.Step(1)
	w.Publish("/model/b/detachable_joint/detach", "")
	w.Step(100)
	w.Near("the speed of b's load", w.Velocity("b::load::l").Linear.Z, -0.98, 1e-9)
	w.Near("the speed of a's", w.Velocity("a::load::l").Linear.Z, 0, 1e-9)
	w.Expect()
}

func TestWaitsForALoadThatComesLater(t *testing.T) {
	w := bodytest.Start(t, crane("crane", "0 0 0"))
	w.Step(10)
	w.Expect(`there is no model "load"`)
	w.Request("/world/w/create", &msgs.EntityFactory{From: &msgs.EntityFactory_Sdf{Sdf: `<sdf version="1.11">` + load() + "</sdf>"}})
	w.Step(100)
	w.NearVec("the load", w.Pose("load").Position, spatial.V(1, 0, 0), 1e-9)
	w.Expect()
}
