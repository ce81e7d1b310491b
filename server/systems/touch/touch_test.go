package touch_test

import (
	"testing"

	"github.com/pergola-sim/pergola/server/internal/bodytest"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
)

// start drops a box from 0.49 m, so that it lands after 0.316 s.
func start(t *testing.T, params ...string) (*bodytest.World, func(steps uint64, want int)) {
	t.Helper()
	const sensor = `<sensor name="s" type="contact"><contact><collision>c</collision></contact></sensor>`
	w := bodytest.Start(t, bodytest.Model("floor", "0 0 0", "static=true", bodytest.Link("l", 1, bodytest.Collision("plane"))),
		bodytest.Model("box", "0 0 0.99", bodytest.Link("l", 1, bodytest.Collision("box"), sensor),
			bodytest.Plugin("touchplugin", "TouchPlugin", append(params, "namespace=box", "time=2")...)))
	touches := servertest.Listen[*msgs.Boolean](t, w, "/box/touched")
	return w, func(steps uint64, want int) {
		t.Helper()
		w.Step(steps)
		w.Near("the number of new touches", float64(len(touches())), float64(want), 0)
	}
}

func TestTellsOnceAfterItsTimeUntilEnabledAgain(t *testing.T) {
	w, expect := start(t, "target=floor/link/l", "enabled=true")
	for range 2 {
		expect(2310, 0)
		expect(10, 1)
		expect(2500, 0)
		servertest.Ask[*msgs.Empty](w.Fixture, "/box/enable", &msgs.Boolean{Data: true})
		expect(1995, 0)
		expect(10, 1)
		w.Reset()
	}
}

func TestABreakStartsTheTimeAgain(t *testing.T) {
	w, expect := start(t, "target=floor", "enabled=true")
	expect(2000, 0)
	w.Request("/world/w/set_pose", &msgs.Pose{Name: "box", Position: &msgs.Vector3D{Z: 0.99}})
	expect(2300, 0)
	expect(30, 1)
}

func TestStaysQuietIfDisabledOrOnSomethingElse(t *testing.T) {
	_, expect := start(t, "target=floor")
	expect(3000, 0)
	_, expect = start(t, "target=table", "enabled=true")
	expect(3000, 0)
}
