package elevator_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/internal/bodytest"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/systems/internal/sensortest"
)

// start has three floors, 2 m apart. The cabin and the doors move at 10 m/s.
func start(t *testing.T) *bodytest.World {
	t.Helper()
	slide := func(name, axis string) string {
		return bodytest.Link(name+"_link", 1) + fmt.Sprintf(`<joint name=%q type="prismatic"><parent>world</parent><child>%[1]s_link</child><axis>%s</axis></joint>`, name, axis) +
			bodytest.Plugin("joint-position-controller", "JointPositionController", "joint_name="+name, "use_velocity_commands=true", "cmd_max=10")
	}
	var parts []string
	for n := range 3 {
		parts = append(parts, bodytest.Link(fmt.Sprint("floor_", n), 1, fmt.Sprint("pose=0 0 ", 2*n, " 0 0 0")),
			slide(fmt.Sprint("door_", n), "<xyz>1 0 0</xyz><limit><lower>0</lower><upper>1</upper></limit>"))
	}
	return bodytest.Start(t, bodytest.Weightless, bodytest.Model("m", "0 0 0",
		append(parts, slide("lift", "<xyz>0 0 1</xyz>"), bodytest.Plugin("elevator", "Elevator", "open_door_wait_duration=0.5"))...))
}

func position(w *bodytest.World, joint string) float64 {
	return component.JointState.Of(w.View(), w.Entity("m::"+joint)).Position[0]
}

func TestServesFloorsInPassingAndOpensOnlyAtThem(t *testing.T) {
	w := start(t)
	w.ExpectCleanReset("m::lift_link", "/model/m/cmd", "data: 1")
	states := servertest.Listen[*msgs.Int32](t, w, "/model/m/state")
	for _, call := range []string{"2", "1", "7", "2"} {
		w.Publish("/model/m/cmd", "data: "+call)
	}
	var served []int
	for range 80 {
		w.Step(50)
		for n := range 3 {
			if position(w, fmt.Sprint("door_", n)) > 0.02 {
				served = slices.Compact(append(served, n))
				w.Near("the cabin at an open door", position(w, "lift"), float64(2*n), 0.01)
			}
		}
	}
	if !slices.Equal(served, []int{1, 2}) {
		t.Errorf("served %v, want 1 and then 2", served)
	}
	w.Near("the last door", position(w, "door_2"), 0, 0.01)
	w.Near("the floor", float64(sensortest.Last(t, states()).GetData()), 2, 0)
	w.Expect("no such floor")
}

func TestABlockedDoorStaysOpen(t *testing.T) {
	w := start(t)
	w.Publish("/model/m/cmd", "data: 0")
	w.Publish("/model/m/door_0/lidar", "range_max: 1 ranges: 0.4")
	w.Step(2000)
	w.Publish("/model/m/door_0/lidar", "range_max: 1 ranges: inf")
	w.Step(490)
	w.Near("the door", position(w, "door_0"), 1, 0.01)
	w.Step(300)
	w.Near("the door", position(w, "door_0"), 0, 0.01)
}
