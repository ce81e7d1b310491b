package app

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/app/internal/chrome"
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/assets"
	"github.com/pergola-sim/pergola/server"
)

const shortPose = "\n" + `<model name="m"><pose>1 2 3</pose><link name="l"/></model>`

func TestAWorldThatIsRefusedLeavesTheLastOneRunning(t *testing.T) {
	s := newFixture(t)
	s.start(Options{Server: server.Config{File: s.save("good.sdf", worldOf("good", ""))}})
	first, bad := s.shell.world, s.save("bad.sdf", worldOf("bad", shortPose))
	s.shell.openFile(bad)
	s.untilShown("bad.sdf cannot be opened", "<pose> needs 6 values, found 3", bad+":2", "good.sdf|")
	if s.shell.world != first || first.ctx.Err() != nil {
		t.Error("the first world has gone")
	}
	if s.shell.close(); s.shell.result() != nil {
		t.Error("the run counts as failed")
	}
}

func TestClosingWithNoWorldIsAnError(t *testing.T) {
	s := newFixture(t)
	s.start(Options{Server: server.Config{File: "nowhere.sdf"}})
	s.untilShown("nowhere.sdf cannot be opened", "1 error")
	if s.shell.close(); !errors.Is(s.shell.result(), ErrNoWorld) || len(s.terminal()) != 1 {
		t.Errorf("the result is %v, after:\n%v", s.shell.result(), s.terminal())
	}
}

func TestEachExampleOpensInPlaceOfTheLastWorld(t *testing.T) {
	s, failure, drives := newFixture(t), errors.New("the poses were not saved"), 0
	s.start(Options{Drive: func(ctx context.Context, srv *server.Server) error {
		drives++
		return errors.Join(srv.Run(ctx, 0), failure)
	}})
	examples := chrome.MenuItems(plugin.FileMenu, s.shell.commands())[1].ChildMenu.Items
	for i, name := range assets.Worlds() {
		last := s.shell.world
		examples[i].Action()
		if s.untilOpened(); s.shell.window.Title() != name+" – Pergola" || last.ctx.Err() == nil {
			t.Errorf("after opening %s the title is %q, or the last world still runs", name, s.shell.window.Title())
		}
	}
	s.shell.close()
	if err := s.shell.result(); !errors.Is(err, failure) || drives != 1 {
		t.Errorf("Drive ran %d times, and the result is %v", drives, err)
	}
}

func TestOfTwoWorldsAskedForTheLaterOpens(t *testing.T) {
	s := newFixture(t)
	s.start(Options{})
	s.shell.openFile(s.save("a.sdf", worldOf("a", "")))
	s.shell.openFile(s.save("b.sdf", worldOf("b", "")))
	if s.untilOpened(); s.shell.world.name != "b.sdf" || len(s.shell.started) != 2 {
		t.Errorf("%s is shown, and %d worlds have run", s.shell.world.name, len(s.shell.started))
	}
}

func TestTheWindowSaysWhatHappensToTheSystems(t *testing.T) {
	s := newFixture(t)
	s.save(serverConfig, `<server_config><plugins>
		<plugin entity_name="*" entity_type="world" filename="gz-sim-apply-link-wrench-system" name="gz::sim::systems::ApplyLinkWrench"/>
		</plugins></server_config>`)
	s.start(Options{})
	s.untilShown("Without Physics nothing falls", "Without UserCommands nothing can be inserted", "Without SceneBroadcaster the view does not follow")

	stock := string(assets.ServerConfig())
	s.save(serverConfig, stock)
	s.untilShown("server.config reloaded", "Added Physics, UserCommands, SceneBroadcaster. Removed ApplyLinkWrench.")
	if strings.Contains(s.words(), "Without") {
		t.Errorf("the window still says: %s", s.words())
	}

	path := s.save(serverConfig, "<server_config>\n<plugins></server_config>")
	s.untilShown("server.config was rejected: nothing has changed", path+":2", "1 error")
	s.shell.systemsChanged(s.shell.world, server.SystemsChange{ConfigFile: path}) // As when a model brings a system.
	s.untilShown("server.config was rejected", "1 error")
	s.save(serverConfig, strings.Replace(stock, "gz-sim-physics-system", "gz-sim-phisics-system", 1))
	s.untilShown("Removed Physics.\nWithout Physics nothing falls", "not loaded")
	s.save(serverConfig, stock)
	s.untilShown("Added Physics.", "No problems")
}

func TestAWarningGoesOnceItsAdviceIsFollowed(t *testing.T) {
	s := newFixture(t)
	s.start(Options{Server: server.Config{SDF: worldOf("w",
		`<model name="m"><static>true</static><link name="l"><sensor name="s" type="camera"><camera/></sensor></link></model>`)}})
	s.untilShown("1 warning")
	s.save(serverConfig, strings.Replace(string(assets.ServerConfig()), "</plugins>",
		`<plugin entity_name="*" entity_type="world" filename="gz-sim-sensors-system" name="gz::sim::systems::Sensors"/></plugins>`, 1))
	s.untilShown("Added Sensors", "No problems")
}
