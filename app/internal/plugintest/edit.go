package plugintest

import (
	"fmt"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/widgets"
)

// Crate returns a model of four entities: a box of one metre, on the ground at x.
func Crate(name string, x float64) string {
	const box = `<geometry><box><size>1 1 1</size></box></geometry>`
	return fmt.Sprintf(`<model name="%s"><pose>%g 0 0.5 0 0 0</pose><link name="body"><collision name="hull">%s</collision>`+
		`<visual name="paint">%[3]s</visual></link></model>`, name, x, box)
}

// Entity waits for the window to have an entity of a scoped name.
func (f *Fixture) Entity(name string) (e ecs.Entity) {
	f.t.Helper()
	host := f.Host()
	f.Until("the entity "+name, func() bool {
		e = component.FindAnywhere(host.Entities(), component.Name, name)
		return e != ecs.None
	})
	return e
}

// ClickOn presses and clicks on a model, or with no name on nothing.
func (f *Fixture) ClickOn(scene *Scene, name string, pointer widgets.Pointer) {
	f.t.Helper()
	if scene.Hits = nil; name != "" {
		scene.Hits = map[[2]float64]plugin.Hit{{pointer.X, pointer.Y}: {Model: f.Entity(name)}}
	}
	for _, pointer.Action = range []widgets.PointerAction{widgets.Press, widgets.Release, widgets.Click} {
		scene.Point(pointer)
	}
}

// HandOnIDs inserts a crate and calls use with it. It then resets the world and inserts "heir", which gets the same ids.
func (f *Fixture) HandOnIDs(use func(crate ecs.Entity)) {
	f.t.Helper()
	host := f.Host()
	insert := func(name string) ecs.Entity {
		host.Apply("Insert", plugin.Insert(`<sdf version="1.11">`+Crate(name, 0)+"</sdf>", spatial.At(9, 0, 0)))
		return f.Entity(name)
	}
	first := insert("first")
	use(first)
	Ask[*msgs.Boolean](f, "/world/test/control", &msgs.WorldControl{Pause: true, Reset_: &msgs.WorldReset{All: true}})
	f.Until("the reset", func() bool { return !host.Entities().Exists(first) })
	if heir := insert("heir"); heir != first {
		f.t.Fatalf("the heir has the id %v, not %v", heir, first)
	}
}
