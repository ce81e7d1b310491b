package applylinkwrench_test

import (
	"fmt"
	"testing"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/internal/rigtest"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
)

const (
	once       = "/world/w/wrench"
	persistent = once + "/persistent"
	clearing   = once + "/clear"

	ball = `{name: "ball", type: MODEL}`
	// push gives a link of 1 kg another 1 m/s in each step.
	push = `wrench: {force: {x: 1000}}`
)

// world holds weightless links of 1 kg and 1 kg·m². The ball is turned a quarter about Z.
type world struct {
	*servertest.Fixture
	t *testing.T
}

func start(t *testing.T, params string) world {
	t.Helper()
	return world{servertest.Start(t, server.Config{SDF: servertest.World(`<gravity>0 0 0</gravity>` +
		`<model name="ball" canonical_link="link"><pose degrees="true">0 0 0 0 0 90</pose><link name="other"/><link name="link"/></model>` +
		`<model name="outer"><model name="inner"><link name="deep"/></model></model>` + "\n" +
		rigtest.Plugin("apply-link-wrench", "ApplyLinkWrench", params))}), t}
}

func (w world) expectTwist(link string, linear, angular spatial.Vec3) {
	w.t.Helper()
	got := component.Velocity.Of(w.View(), w.Entity(link))
	if !(got.Linear.Sub(linear).Length()+got.Angular.Sub(angular).Length() < 1e-9) {
		w.t.Errorf("%s moves at %v, want %v and %v", link, got, linear, angular)
	}
}

func (w world) expectSpeed(link string, x float64) {
	w.t.Helper()
	w.expectTwist(link, spatial.V(x, 0, 0), spatial.Vec3{})
}

func TestWrenchesActForOneStepAndAddUp(t *testing.T) {
	w := start(t, "")
	w.Publish(once, "entity: "+ball+push)
	w.Publish(once, "entity: "+ball+"wrench: {force: {x: 500}, torque: {y: 2000}}")
	w.Step(10)
	w.expectTwist("ball::link", spatial.V(1.5, 0, 0), spatial.V(0, 2, 0))
	w.expectSpeed("ball::other", 0)
	w.Expect()
}

func TestOffsetIsInTheLinksFrameAndForceInTheWorlds(t *testing.T) {
	w := start(t, "")
	w.Publish(once, "entity: "+ball+"wrench: {force: {x: 1000}, force_offset: {x: 0.5}}")
	w.Step(1)
	w.expectTwist("ball::link", spatial.V(1, 0, 0), spatial.V(0, 0, -0.5))
}

func TestEveryWayOfNamingALink(t *testing.T) {
	w := start(t, "")
	for i, entity := range []string{
		`name: "outer::inner::deep", type: LINK`, `name: "inner::deep", type: LINK`, `name: "deep", type: LINK`,
		`name: "w::outer::inner", type: MODEL`, `name: "outer", type: MODEL`, fmt.Sprint("id: ", w.Entity("outer::inner::deep")),
	} {
		w.Publish(once, "entity: {"+entity+"}"+push)
		w.Step(1)
		w.expectSpeed("outer::inner::deep", float64(i+1))
	}
}

func TestPersistentWrenchActsUntilCleared(t *testing.T) {
	w := start(t, "<topic_persistent>on</topic_persistent><topic_clear>off</topic_clear>")
	w.Publish("/on", `entity: {name: "ball::link", type: LINK}`+push)
	w.Publish("/on", `entity: {name: "deep", type: LINK}`+push)
	w.Step(5)
	w.Publish("/off", fmt.Sprint("id: ", w.Entity("ball::link")))
	w.Step(5)
	w.expectSpeed("ball::link", 5)
	w.expectSpeed("outer::inner::deep", 10)
}

func TestPersistentWrenchWaitsForItsModel(t *testing.T) {
	w := start(t, "")
	w.Publish(persistent, `entity: {name: "late", type: MODEL}`+push)
	for range 2 {
		if got := testing.AllocsPerRun(5, func() { w.Step(10) }); got != 0 {
			t.Errorf("%g allocations while waiting", got)
		}
		w.Request("/world/w/create/blocking", &msgs.EntityFactory{
			From: &msgs.EntityFactory_Sdf{Sdf: `<sdf version="1.11"><model name="late"><link name="link"/></model></sdf>`},
		})
		before := component.Velocity.Of(w.View(), w.Entity("late::link")).Linear.X
		w.Step(3)
		w.expectSpeed("late::link", before+3)
		w.Request("/world/w/remove/blocking", &msgs.Entity{Name: "late", Type: msgs.Entity_MODEL})
	}
	w.Expect()
}

const fromFile = "<persistent><entity_name>ball</entity_name><entity_type>model</entity_type>" +
	"<force>1000 0 0</force><torque>0 0 100</torque></persistent>"

func TestResetReturnsToTheWrenchesOfTheFile(t *testing.T) {
	w := start(t, fromFile)
	w.Publish(clearing, `name: "ball", type: MODEL`)
	w.Publish(persistent, `entity: {name: "deep", type: LINK}`+push)
	w.Step(4)
	w.expectSpeed("ball::link", 0)
	w.Reset()
	w.Step(4)
	w.expectTwist("ball::link", spatial.V(4, 0, 0), spatial.V(0, 0, 0.4))
	w.expectSpeed("outer::inner::deep", 0)
	if got := testing.AllocsPerRun(5, func() { w.Step(10) }); got != 0 {
		t.Errorf("%g allocations in 10 warm steps", got)
	}
}

func TestBadMessagesAreReportedOnce(t *testing.T) {
	w := start(t, "")
	for text, want := range map[string]string{
		push:                            "needs both an entity and a wrench",
		`entity: {name: "ball"}` + push: "the type LINK or MODEL",
		"entity: " + ball + "wrench: {torque: {x: inf}}": "must be finite",
		`entity: {name: "bell", type: MODEL}` + push:     `the world has no model "bell"`,
		`entity: {id: 1}` + push:                         "no link or model with id 1",
	} {
		for range 2 {
			w.Publish(once, text)
			w.Step(1)
		}
		w.Expect(want)
	}
	w.expectSpeed("ball::link", 0)
}

func TestBadParametersAreReportedWithTheirLines(t *testing.T) {
	start(t, "\n<persistent><entity_name>ball</entity_name></persistent>").Expect(":3: warning: this <persistent> is ignored")
	start(t, "<persistent><entity_type>link</entity_type>\n<entity_name>ball</entity_name></persistent>").
		Expect(`:3: warning: the world has no link "ball" yet`)
	start(t, "\n<topic_clear>@</topic_clear>").Expect(`:3: error: ApplyLinkWrench not loaded: "@" cannot be the name of a topic`)
	rigtest.Start(t, rigtest.Plugin("apply-link-wrench", "ApplyLinkWrench", "")).Expect("move the <plugin> into the <world>")
}
