package worldcontrol

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/app/internal/plugintest"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/statelog"
	"github.com/pergola-sim/pergola/server/transport"
)

func TestTheRecordButton(t *testing.T) {
	f := plugintest.New(t, `<physics><max_step_size>1</max_step_size><real_time_factor>0</real_time_factor></physics>`)
	folder := filepath.Join(t.TempDir(), "run")
	f.Load(Register, "<record_path>"+folder+"</record_path>")
	f.Tap("Record")
	f.UntilShown("0:00")
	f.Tap("Take one step")
	f.UntilShown("0:01")
	f.Tap("Stop recording")
	f.Until("the notice", func() bool { return len(f.Notices) > 0 })
	if _, err := os.Stat(filepath.Join(folder, statelog.FileName)); err != nil || !strings.Contains(f.Notices[0], folder) || len(f.Problems) > 0 {
		t.Errorf("the log: %v; the notices: %v; the problems: %v", err, f.Notices, f.Problems)
	}
}

func TestPartialResets(t *testing.T) {
	f := plugintest.New(t, `<model name="a"><link name="l"/></model><model name="b"><link name="l"/></model>`)
	host := f.Host()
	var stats *msgs.WorldStatistics
	if _, err := transport.Subscribe(host.Node(), "/stats", func(s *msgs.WorldStatistics) { stats = s }); err != nil {
		t.Fatal(err)
	}
	f.Load(Register, "")
	find := func(name string) ecs.Entity { return component.FindAnywhere(host.Entities(), component.Name, name) }
	fallen := func(name string) bool { return component.Pose.Of(host.Entities(), find(name)).Position.Z < 0 }
	f.Tap("Take one step")
	f.Until("the fall", func() bool { return fallen("a") && fallen("b") && stats.GetIterations() == 1 })

	host.Select(find("a::l"))
	selected := f.Command("Reset the selected model")
	if selected.Run(); selected.Now().Label != "Reset only a" {
		t.Errorf("the menu offers %q", selected.Now().Label)
	}
	f.Until("a to come back", func() bool { return !fallen("a") && fallen("b") })
	f.Command("Reset only the time").Run()
	f.Until("the clock to go back", func() bool { return stats.GetIterations() == 0 && stats.GetPaused() && fallen("b") })
	f.Command("Reset only the models").Run()
	f.Until("b to come back", func() bool { return !fallen("b") })
}
