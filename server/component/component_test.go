package component_test

import (
	"testing"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

func load(t *testing.T) *ecs.Store {
	t.Helper()
	document, problems := sdf.Loader{}.Parse([]byte(`<sdf version="1.11"><world name="w"><model name="m"><pose>1 0 0 0 0 0</pose>
		<link name="base"/><model name="arm"><pose>0 2 0 0 0 0</pose><link name="tip"/></model>
		<joint name="j" type="fixed"><pose>0 0 3 0 0 0</pose><parent>base</parent><child>arm::tip</child>
			<sensor name="s" type="force_torque"><pose>0 0 4 0 0 0</pose></sensor></joint></model></world></sdf>`), "w.sdf")
	if err := problems.Err(); err != nil {
		t.Fatal(err)
	}
	store := &ecs.Store{}
	component.CreateWorld(store, document.World)
	return store
}

func TestEverySpellingOfANameFindsTheEntity(t *testing.T) {
	store := load(t)
	for _, name := range []string{"tip", "m::arm::tip", "w::m::arm::tip"} {
		if got := component.ScopedName(store, component.FindAnywhere(store, component.Link, name)); got != "m::arm::tip" {
			t.Errorf("%q finds %q", name, got)
		}
	}
	for _, name := range []string{"arm", "m::ar", "m::arm::tip::", ""} {
		if found := component.FindAnywhere(store, component.Link, name); found != ecs.None {
			t.Errorf("%q finds the link %d", name, found)
		}
	}
}

func TestWhatIsOnAJointFollowsItsChild(t *testing.T) {
	store := load(t)
	sensor := component.FindAnywhere(store, component.Sensor, "s")
	if got := component.WorldPose(store, sensor); got != spatial.At(1, 2, 7) {
		t.Errorf("the sensor is at %v", got)
	}
	component.SetWorldPose(store, store.Parent(sensor), spatial.At(0, 0, 0))
	if got := component.WorldPose(store, sensor); got != spatial.At(0, 0, 4) {
		t.Errorf("after its joint was moved the sensor is at %v", got)
	}
}

// A plugin, or a state from another process, can make a joint the ancestor of its own child.
func TestAJointThatLeadsBackToItselfStillHasAPose(t *testing.T) {
	store := load(t)
	sensor := component.FindAnywhere(store, component.Sensor, "s")
	component.Link.Set(store, sensor, component.Tag{})
	component.Joint.Set(store, store.Parent(sensor), component.JointSpec{Child: sensor})
	if got := component.WorldPose(store, sensor); !got.IsFinite() {
		t.Errorf("the pose is %v", got)
	}
}
