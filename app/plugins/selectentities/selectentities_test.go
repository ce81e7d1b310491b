package selectentities

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/pergola-sim/pergola/app/internal/plugintest"
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/render/overlay"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/widgets"
)

func TestClicksSelectAndDeleteIsOneStep(t *testing.T) {
	f := plugintest.New(t, plugintest.Crate("a", 1)+plugintest.Crate("b", 2)+plugintest.Crate("c", 3))
	scene, host := f.ShareScene(), f.Host()
	f.Load(Register, "")
	click := func(name string, modifiers fyne.KeyModifier, want string) {
		t.Helper()
		f.ClickOn(scene, name, widgets.Pointer{Button: desktop.MouseButtonPrimary, Modifiers: modifiers})
		var outlined []ecs.Entity
		var names []string
		for _, shape := range plugintest.ShapesOf[overlay.Outline](scene) {
			outlined, names = append(outlined, shape.Entity), append(names, component.Name.Of(host.Entities(), shape.Entity))
		}
		if strings.Join(names, " ") != want || !slices.Equal(outlined, host.Selection()) {
			t.Fatalf("a click on %q outlines %v and selects %v, want %q", name, names, host.Selection(), want)
		}
	}
	click("a", 0, "a")
	click("b", 0, "b")
	click("c", fyne.KeyModifierShift, "b c")
	click("", fyne.KeyModifierShift, "b c")
	click("b", fyne.KeyModifierShortcutDefault, "c")
	click("", 0, "")
	f.Hub.Emit(plugin.Spawning{Pasting: true})
	click("a", 0, "")
	f.Hub.Emit(plugin.Spawning{})
	click("a", 0, "a")
	if f.Hub.PressKey(fyne.KeyEscape); len(host.Selection()) > 0 || !f.Command("Delete").Now().Disabled {
		t.Fatal("Esc leaves something selected")
	}

	click("a", 0, "a")
	click("c", fyne.KeyModifierShift, "a c")
	f.Command("Delete").Run()
	f.Until("two to go", func() bool {
		return host.Entities().Len() == 5 && len(scene.Shapes()) == 0 && host.History().Undo == "Delete 2 entities"
	})
	host.Undo()
	f.Until("both to come back", func() bool { return host.Entities().Len() == 13 })

	host.Select(f.Entity("b::body"))
	f.Command("Delete").Run()
	f.UntilReported(`Delete body: "b::body" cannot be deleted`)
}

func TestAClickOnTheGroundSelectsNothing(t *testing.T) {
	f := plugintest.New(t, plugintest.Crate("a", 1)+`<model name="ground"><static>true</static><link name="l">
		<visual name="floor"><geometry><plane/></geometry></visual></link></model>`)
	scene, host := f.ShareScene(), f.Host()
	f.Load(Register, "")
	host.Select(f.Entity("a"))
	scene.Hits = map[[2]float64]plugin.Hit{{}: {Model: f.Entity("ground"), Visual: f.Entity("floor")}}
	if scene.Point(widgets.Pointer{Action: widgets.Click, Button: desktop.MouseButtonPrimary}); len(host.Selection()) > 0 {
		t.Errorf("it selects %v", host.Selection())
	}
}
