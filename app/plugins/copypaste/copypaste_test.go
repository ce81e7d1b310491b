package copypaste

import (
	"testing"

	"fyne.io/fyne/v2/driver/desktop"
	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/app/internal/plugintest"
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/spawn"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/widgets"
)

func TestCopiesKeepTheirPlacesAmongOneAnother(t *testing.T) {
	f := plugintest.New(t, plugintest.Crate("a", 1)+plugintest.Crate("b", 3))
	scene, host := f.ShareScene(), f.Host()
	f.Load(spawn.Register, "")
	f.Load(Register, "")
	if !f.Command("Copy").Now().Disabled || !f.Command("Paste").Now().Disabled {
		t.Error("there is nothing to copy or paste yet")
	}
	host.Select(f.Entity("a"), f.Entity("b"))
	f.Tap("Copy")
	f.Tap("Paste")
	if scene.Point(widgets.Pointer{Action: widgets.Hover, X: 10, Y: 20}); len(scene.Ghost.Model.Links[0].Visuals) != 2 {
		t.Errorf("the ghost is %+v", scene.Ghost)
	}
	scene.Point(widgets.Pointer{Action: widgets.Click, Button: desktop.MouseButtonPrimary, X: 10, Y: 20})
	for name, want := range map[string]spatial.Vec3{"a_0": spatial.V(9, 20, 0.5), "b_0": spatial.V(11, 20, 0.5)} {
		if e := f.Entity(name); component.Pose.Of(host.Entities(), e).Position != want {
			t.Errorf("%s is at %v", name, component.Pose.Of(host.Entities(), e))
		}
	}
	f.Until("one step, with the copies selected", func() bool {
		return host.History().UndoSteps == 1 && host.History().Undo == "Paste 2 entities" && host.Selection()[0] == f.Entity("a_0")
	})
}

func TestTheServicesSayWhetherTheyWorked(t *testing.T) {
	f := plugintest.New(t, plugintest.Crate("a", 1))
	f.ShareScene()
	host, crate := f.Host(), f.Entity("a")
	f.Load(Register, "")
	call := func(service string, request proto.Message, want bool) {
		t.Helper()
		var reply *msgs.Boolean
		transport.CallAsync(host.Node(), service, request, func(answer *msgs.Boolean, _ error) { reply = answer })
		if f.Until("an answer", func() bool { return reply != nil }); reply.GetData() != want {
			t.Fatalf("%s %v gave %v, with %v", service, request, reply, f.Problems)
		}
	}
	call("/gui/paste", &msgs.Empty{}, false)
	call("/gui/copy", &msgs.StringMsg{Data: "a::body"}, false)
	call("/gui/copy", &msgs.StringMsg{Data: "a"}, true)
	call("/gui/paste", &msgs.Empty{}, false)
	f.UntilReported("without the Spawn plugin")
	f.Load(spawn.Register, "")
	call("/gui/paste", &msgs.Empty{}, true)

	host.Apply("Delete", plugin.Remove(crate))
	f.Until("it to go", func() bool { return !host.Entities().Exists(crate) })
	call("/gui/paste", &msgs.Empty{}, false)
	host.Undo()
	f.Entity("a")
	call("/gui/paste", &msgs.Empty{}, true)
}
