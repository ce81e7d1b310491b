package contextmenu

import (
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/pergola-sim/pergola/app/internal/plugintest"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/widgets"
)

func item(items []*fyne.MenuItem, label string) *fyne.MenuItem {
	return items[slices.IndexFunc(items, func(item *fyne.MenuItem) bool { return item.Label == label })]
}

func TestTheMenuCallsTheServicesThatThereAre(t *testing.T) {
	f := plugintest.New(t, plugintest.Crate("a", 1))
	scene, host := f.ShareScene(), f.Host()
	f.Load(Register, "")
	var calls []string
	for _, service := range []string{"/gui/move_to", "/gui/view/com"} {
		if err := transport.Serve(host.Node(), service, func(request *msgs.StringMsg, reply func(*msgs.Boolean)) {
			calls = append(calls, service+" "+request.GetData())
			reply(&msgs.Boolean{Data: true})
		}); err != nil {
			t.Fatal(err)
		}
	}
	f.ClickOn(scene, "a", widgets.Pointer{Button: desktop.MouseButtonSecondary})
	if f.Window().Canvas().Overlays().Top() == nil || !slices.Equal(host.Selection(), []ecs.Entity{f.Entity("a")}) {
		t.Fatal("a right click opens no menu, or does not select")
	}
	items := menu{host, f.Entity("a::body")}.build().Items
	item(items, "Move to").Action()
	item(item(items, "View").ChildMenu.Items, "Centre of mass").Action()
	f.Until("the calls", func() bool { return slices.Equal(calls, []string{"/gui/move_to a::body", "/gui/view/com a::body"}) })
	if !item(items, "Follow").Disabled {
		t.Error("Follow is offered with no plugin to do it")
	}
	item(items, "Remove").Action()
	f.Until("the model to go", func() bool { return host.Entities().Len() == 1 })
}
