package flashlight_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/flashlight"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

const ms = time.Millisecond

func expectAll(t *testing.T, want bool, results ...bool) {
	t.Helper()
	if at := slices.Index(results, !want); at >= 0 {
		t.Errorf("call %d returned %v", at, !want)
	}
}

func TestSwitchingOnResumesMidPattern(t *testing.T) {
	f, plugin := control(t, entry("cylinder/one", 0.01, 0.01, "")+entry("box/one", 0.01, 0.01, ""))
	expectAll(t, true, plugin.TurnOff("one", ""))
	expectChanges(t, f, 24, map[string]string{"cylinder::one": "dark@1", "box::one": "dark@11 white@20"})
	expectAll(t, true, plugin.TurnOn("one", "cylinder"), plugin.TurnOff("one", "box"))
	expectChanges(t, f, 10, map[string]string{"cylinder::one": "white@25 dark@31", "box::one": "dark@25"})
	expectAll(t, true, plugin.TurnOnAll())
	expectChanges(t, f, 10, map[string]string{"cylinder::one": "white@40", "box::one": "white@40"})
	expectAll(t, true, plugin.TurnOffAll())
	expectChanges(t, f, 30, map[string]string{"cylinder::one": "dark@45", "box::one": "dark@45"})
}

func TestChangesActFromTheNextStepAndAResetUndoesThem(t *testing.T) {
	f, plugin := control(t, "<light><id>box/four</id>"+block(0.01, 0.01, "1 0 0")+block(0.01, 0.01, "0 0 1")+"</light>")
	f.Step(3)
	expectAll(t, true,
		plugin.ChangeDuration("four", "", 5*ms, flashlight.AllBlocks),
		plugin.ChangeInterval("four", "box", 2*ms, 1),
		plugin.ChangeColor("four", "", green, 0))
	expectChanges(t, f, 22, map[string]string{"box::four": "dark@6 blue@15 dark@21 green@22"})
	plugin.TurnOffAll()
	f.Reset()
	expectChanges(t, f, 25, map[string]string{"box::four": "red@1 dark@11 blue@20"})
}

func TestWrongCallsAreReportedAndChangeNothing(t *testing.T) {
	f, plugin := control(t, entry("box/four", 0.01, 0.01, ""))
	setting := plugin.Setting("four", "")
	expectAll(t, false,
		plugin.TurnOff("three", ""), plugin.TurnOff("four", "cylinder"), plugin.ChangeColor("four", "", red, 1),
		plugin.ChangeDuration("four", "", -ms, 0), setting.InsertBlock(flashlight.Block{Interval: -ms}, 0),
		setting.RemoveBlock(1), setting.RemoveBlock(-1))
	f.Expect(`no <light> "three"`, `no <light> "cylinder/four"`, "has no block 1", "duration of the light", "interval of the light")
	expectChanges(t, f, 25, map[string]string{"box::four": "dark@11 white@20"})

	_, empty := control(t, "")
	expectAll(t, false, empty.TurnOnAll(), empty.TurnOffAll())
}

func TestBlocksComeAndGoWhileThePatternPlays(t *testing.T) {
	f, plugin := control(t, entry("box/four", 0.01, 0, "<color>0 0 1</color>"))
	setting := plugin.Setting("four", "")
	f.Step(3)
	setting.InsertBlock(flashlight.Block{Duration: 10 * ms, Color: red}, 0)
	setting.InsertBlock(flashlight.Block{Duration: 10 * ms, Color: green}, 99)
	expectChanges(t, f, 32, map[string]string{"box::four": "green@10 red@20 blue@30"})

	expectAll(t, true, setting.RemoveBlock(0), setting.BlockCount() == 2)
	expectChanges(t, f, 10, map[string]string{"box::four": "green@40"})
	setting.RemoveBlock(1)
	expectChanges(t, f, 3, map[string]string{"box::four": "blue@46"})
	setting.RemoveBlock(0)
	expectChanges(t, f, 30, map[string]string{"box::four": "white@49"})
}

func TestGoingBackInTimeStartsAtTheFirstBlock(t *testing.T) {
	f, plugin := control(t, "<light><id>box/four</id>"+block(0.01, 0, "1 0 0")+block(1, 0, "0 1 0")+block(1, 0, "0 0 1")+"</light>")
	f.Step(15)
	setting := plugin.Setting("four", "")
	setting.Update(0)
	if color, ok := setting.CurrentColor(); !ok || color != red {
		t.Errorf("the colour is %v", color)
	}
}

// beeper is a plugin with settings of its own, which write down their hooks.
type beeper struct {
	flashlight.Plugin
	log []string
}

type beep struct {
	*flashlight.Setting
	sound string
	log   *[]string
}

func (b *beeper) Configure(setup *system.Setup) error { return flashlight.Extend(&b.Plugin, setup, b) }

func (b *beeper) CreateSetting(base *flashlight.Setting, params *xmlfile.Reader) *beep {
	b.log = append(b.log, "create "+base.Name())
	return &beep{Setting: base, sound: params.String("sound", "")}
}

func (b *beeper) InitSetting(setting *beep) {
	b.log = append(b.log, "init "+setting.Name())
	setting.log = &b.log
	setting.SwitchOff() // <enable> comes later, and undoes this
}

func (b *beep) Flash() {
	b.Setting.Flash()
	*b.log = append(*b.log, b.sound)
}

func (b *beep) Dim() {
	b.Setting.Dim()
	*b.log = append(*b.log, "hush")
}

func TestExtensionGetsItsHooksInOrder(t *testing.T) {
	plugin := new(beeper)
	f := startWith(t, entry("box/four", 0.002, 0.003, "<sound>ping</sound>")+entry("box/three", 1, 0, "<sound>hum</sound>"), plugin)
	expectChanges(t, f, 6, map[string]string{"box::four": "dark@3 white@5"})
	if got, want := fmt.Sprint(plugin.log), "[create four init four create three init three ping hum hush ping]"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	f.Expect()
}
