package breadcrumbs_test

import (
	"testing"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/internal/bodytest"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/systems/internal/sensortest"
)

const deploy = "/model/robot/breadcrumbs/crumb/deploy"

func start(t *testing.T, crumb, others string, params ...string) *bodytest.World {
	t.Helper()
	plugin := bodytest.Plugin("breadcrumbs", "Breadcrumbs", append(params, "breadcrumb=\n"+`<sdf version="1.11">`+bodytest.Model("crumb", "-1 0 0", crumb)+"</sdf>")...)
	return bodytest.Start(t, bodytest.Model("robot", "5 0 9 0 0 1.5707963267948966", "static=true", plugin), others)
}

func TestDropsBehindTheRobotUntilNoneIsLeft(t *testing.T) {
	w := start(t, bodytest.Link("l", 1), "", "max_deployments=2", "disable_physics_time=0.5")
	remaining := servertest.Listen[*msgs.Int32](t, w, deploy+"/remaining")
	for range 2 {
		for _, want := range []float64{1, 0, 0} {
			w.Publish(deploy, "")
			w.Step(400)
			w.Near("the number left", float64(sensortest.Last(t, remaining()).GetData()), want, 0)
		}
		for _, name := range []string{"crumb_0", "crumb_1"} {
			w.NearVec("the place where "+name+" froze", w.Pose(name).Position, spatial.V(5, -1, 9-4.9*0.25), 0.01)
		}
		if component.FindAnywhere(w.View(), component.Model, "crumb_2") != ecs.None {
			t.Error("a third crumb was dropped")
		}
		w.Reset()
	}
	w.Expect()
}

func TestGoesOnDroppingAfterAResetThatLeavesTheCrumbs(t *testing.T) {
	w := start(t, bodytest.Link("l", 1), "", "max_deployments=1", "disable_physics_time=0.1")
	w.Publish(deploy, "")
	w.Step(10)
	w.Request("/world/w/control/reset_model", &msgs.Entity{Name: "robot"})
	w.Publish(deploy, "")
	w.Step(200)
	for _, name := range []string{"crumb_0", "crumb_1"} {
		if !component.Static.Has(w.View(), w.Entity(name)) {
			t.Errorf("%s has not settled", name)
		}
	}
	w.Expect()
}

func TestATakenNameIsRefusedOrChanged(t *testing.T) {
	squatter := bodytest.Model("crumb_0", "0 0 0", "static=true")
	w := start(t, bodytest.Link("l", 1), squatter)
	w.Publish(deploy, "")
	w.Step(1)
	w.Expect(`the name "crumb_0" is taken`)
	w = start(t, bodytest.Link("l", 1), squatter, "allow_renaming=true")
	w.Publish(deploy, "")
	w.Step(1)
	w.NearVec("the crumb", w.Pose("crumb_0_1").Position, spatial.V(5, -1, 9), 1e-4)
}

func TestAMistakeInTheCrumbHasItsLine(t *testing.T) {
	start(t, "\n"+bodytest.Link("l", 1, "gravity=maybe"), "").Expect(":3: error")
}
