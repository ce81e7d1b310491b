package server_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"
)

const physicsSystem = "gz-sim-physics-system"

// expectChange waits for a reload and compares what it added, removed and restarted.
func (h *home) expectChange(want string) {
	h.t.Helper()
	c := h.nextChange()
	if got := fmt.Sprintf("+%v -%v ~%v", titlesOf(c.Added), titlesOf(c.Removed), titlesOf(c.Restarted)); got != want {
		h.t.Errorf("the change is %s, want %s", got, want)
	}
}

func TestReloadAppliesOnlyTheDifference(t *testing.T) {
	h := newHome(t)
	kept := worldEntry("keeper", "<tag>kept</tag>")
	h.save(h.configPath(), configText(kept, worldEntry("probe", "<tag>old</tag>")))
	f := h.start("")
	h.journal.take()
	background(t, f)

	h.save(h.configPath(), configText("<!-- moved down -->", kept, worldEntry("probe", "<tag>new</tag>"), worldEntry(physicsSystem, "")))
	h.expectChange("+[Physics] -[] ~[Probe]")
	h.expectJournal("old close, new configure")

	// Written in place this time, and reordered.
	must(t, os.WriteFile(h.configPath(), []byte(configText(worldEntry(physicsSystem, ""), kept)), 0o644))
	h.expectChange("+[] -[Probe] ~[]")
	h.expectJournal("new close")
	h.expectLoaded("Physics", "Keeper")
	f.Expect()
}

func TestBrokenEmptyOrDeletedFileChangesNothing(t *testing.T) {
	for _, viaVariable := range []bool{false, true} {
		t.Run(fmt.Sprint("variable=", viaVariable), func(t *testing.T) {
			t.Parallel()
			h := newHome(t)
			path := h.configPath()
			if viaVariable {
				path = h.useVariable()
			}
			h.save(path, configText(worldEntry("probe", "")))
			f := h.start("")
			background(t, f)
			expectRejected := func(text string) {
				t.Helper()
				h.expectChange("+[] -[] ~[]")
				h.expectLoaded("Probe")
				f.Expect(text)
				if len(h.latest.Rejected) != 1 {
					t.Errorf("rejected: %v", h.latest.Rejected)
				}
			}
			h.save(path, "<server_config>\n<plugins>\n<plugin\n</plugins>")
			expectRejected(".config:3: error")
			h.save(path, "")
			expectRejected("left as they are")
			must(t, os.Remove(path))
			expectRejected("left as they are")
			if _, err := os.Stat(path); err == nil {
				t.Error("the deleted file came back before the next start")
			}
			h.save(path, configText(worldEntry("keeper", "")))
			h.expectChange("+[Keeper] -[Probe] ~[]")
		})
	}
}

func TestReloadFollowsASymlink(t *testing.T) {
	h := newHome(t)
	target := filepath.Join(t.TempDir(), "dotfiles", "server.config")
	h.save(target, configText(worldEntry("probe", "")))
	must(t, os.Symlink(target, h.useVariable()))
	background(t, h.start(""))
	h.save(target, configText(worldEntry("keeper", "")))
	h.expectChange("+[Keeper] -[Probe] ~[]")
}

func TestVariablesFileTakesOverOnceItIsMended(t *testing.T) {
	h := newHome(t)
	path := h.useVariable()
	background(t, h.start(""))
	h.expectLoaded(defaultSystems...)
	h.save(path, configText(worldEntry(physicsSystem, "")))
	h.nextChange()
	h.expectLoaded("Physics")
	if h.latest.ConfigFile != path {
		t.Errorf("the file in use is %s, want %s", h.latest.ConfigFile, path)
	}
}

func TestReloadKeepsTheWorldsOwnSystems(t *testing.T) {
	h := newHome(t)
	background(t, h.start(plugin(physicsSystem, "")))
	h.save(h.configPath(), configText(worldEntry("probe", ""), worldEntry(physicsSystem, "")))
	h.expectChange("+[Probe] -[SceneBroadcaster UserCommands] ~[]")
	h.expectLoaded("Physics", "Probe")
}

func TestPhysicsResumesFromWhereItWasTakenOut(t *testing.T) {
	const pendulum = `<model name="pendulum"><link name="bob"><pose>1 0 0 0 0 0</pose></link>
		<joint name="hinge" type="revolute"><pose>-1 0 0 0 0 0</pose><parent>world</parent><child>bob</child>
		<axis><xyz>0 1 0</xyz><limit><upper>0.9</upper></limit></axis></joint></model>`
	undisturbed := newHome(t).start(fallingBall + pendulum)
	h := newHome(t)
	f := h.start(fallingBall + pendulum)
	reload := func(filename string) {
		stop := background(t, f)
		h.save(h.configPath(), configText(worldEntry(filename, "")))
		h.nextChange()
		stop()
	}
	f.Step(300)
	height := f.Pose("ball").Position.Z
	reload("probe")
	f.Step(100)
	if got := f.Pose("ball").Position.Z; got != height || math.Abs(height-(10-0.5*9.8*0.09)) > 0.01 {
		t.Errorf("the ball fell to %v, and without physics to %v", height, got)
	}
	reload(physicsSystem)
	undisturbed.Step(300)
	// In the second stretch the hinge meets its limit, which it must count from the start.
	for range 2 {
		f.Step(250)
		undisturbed.Step(250)
		for _, name := range []string{"ball", "pendulum::bob"} {
			if got, want := f.Pose(name).Position, undisturbed.Pose(name).Position; got.Sub(want).Length() > 1e-6 {
				t.Errorf("%s is at %v, but at %v in a run with no break", name, got, want)
			}
		}
	}
	f.Expect()
}
