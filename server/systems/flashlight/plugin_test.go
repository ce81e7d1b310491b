package flashlight_test

import (
	"testing"
	"time"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/transport"
)

func TestFourLampsKeepTheirPatternsAlsoAfterAReset(t *testing.T) {
	f := start(t, "<enable>true</enable>"+
		entry("cylinder/one", 0.5, 0.5, "")+
		entry("cylinder/two", 0.3, 1.2, "<color>1 0 0</color>")+
		entry("box/three", 1, 0.1, "<enable>false</enable>")+
		"<light><id>box/four</id><enable>true</enable>"+block(1, 0, "1 1 0")+block(1, 0.3, "0 1 1")+"</light>")
	for range 2 {
		expectChanges(t, f, 3400, map[string]string{
			"cylinder::one": "dark@501 white@1000 dark@1501 white@2000 dark@2501 white@3000",
			"cylinder::two": "red@1 dark@301 red@1500 dark@1801 red@3000 dark@3301",
			"box::three":    "dark@1",
			"box::four":     "yellow@1 cyan@1000 dark@2001 yellow@2300 cyan@3300",
		})
		f.Reset()
	}
	f.Expect()
}

func TestPatterns(t *testing.T) {
	blocks := func(text string) string { return "<light><id>box/four</id>" + text + "</light>" }
	for name, c := range map[string]struct{ params, want string }{
		"colours cycle with no gap": {
			blocks(block(0.01, 0, "1 0 0") + block(0.01, 0, "0 1 0") + block(0.01, 0, "0 0 1")), "red@1 green@10 blue@20 red@30",
		},
		"a steady light shows its colour":   {entry("box/four", 0.01, 0, "<color>1 0 0</color>"), "red@1"},
		"an interval of a step never dims":  {entry("box/four", 0.01, 0.001, ""), ""},
		"periods round up to whole steps":   {entry("box/four", 0.005, 0.0052, ""), "dark@6 white@11 dark@17 white@22 dark@28 white@33"},
		"black is the light's own colour":   {blocks(block(0.01, 0, "1 0 0") + block(0.1, 0, "0 0 0")), "red@1 white@10"},
		"so is no colour":                   {blocks(block(0.01, 0, "1 0 0") + block(0.1, 0, "")), "red@1 white@10"},
		"the plugin's enable is the rule":   {"<enable>false</enable>" + entry("box/four", 1, 1, ""), "dark@1"},
		"a light's enable is the exception": {"<enable>false</enable>" + entry("box/four", 0.01, 1, "<enable>1</enable>"), "dark@11"},
		"for ever":                          {entry("box/four", 1e300, 1e300, ""), ""},
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t, c.params)
			expectChanges(t, f, 35, map[string]string{"box::four": c.want})
			f.Expect()
		})
	}
}

func TestDirectionalLightIsSwitchedSinceItHasNoRange(t *testing.T) {
	f := start(t, entry("cylinder/sun", 0.005, 0.005, ""))
	for _, want := range []bool{false, true} {
		if f.Step(7); component.Light.Of(f.View(), f.Entity("m::cylinder::sun")).On != want {
			t.Errorf("at %v the light is not %v", f.SimTime(), want)
		}
	}
}

func TestPatternStartsAtTheTimeOfLoadingAndStandsStillWhilePaused(t *testing.T) {
	f := servertest.Start(t, server.Config{SDF: lamps(entry("box/four", 0.01, 1, "")), InitialSimTime: 7 * time.Second})
	expectChanges(t, f, 20, map[string]string{"box::four": "dark@7011"})

	f, plugin := control(t, entry("box/four", 0.01, 1, "<color>1 0 0</color>"))
	plugin.PreUpdate(system.Step{Paused: true}, nil)
	expectChanges(t, f, 5, map[string]string{"box::four": "red@1"})
}

func TestIDsFindTheModelsOwnLinksFirst(t *testing.T) {
	for id, want := range map[string]string{
		"box/three": "box::three", "box/five": "nested::box::five", "m::nested::box/three": "nested::box::three",
	} {
		changes := map[string]string{"box::three": "", "nested::box::three": "", want: "dark@1"}
		expectChanges(t, start(t, entry(id, 1, 1, "<enable>false</enable>")), 3, changes)
	}
}

func TestBadEntriesAreReportedWithTheirLinesAndTheOthersGoOn(t *testing.T) {
	f := start(t, `<light><duration>1</duration><interval>1</interval></light>
		`+entry("nested/box/five", 1, 1, "")+`
		<light><id>cylinder/one</id><interval>0.01</interval></light>
		`+entry("cylinder/two", 0.01, -1, "<color>red</color>")+`
		`+entry("box/three", 1, 1, block(0.002, 1, ""))+`
		`+entry("box/four", 0.01, 1, "<colour>1 0 0</colour>"))
	f.Expect(
		":1: error: m: <light> is skipped: it needs an <id>",
		`:2: error: m: <light> is skipped: its <id> "nested/box/five" names no light of this model; it has cylinder/one, `,
		":3: error: m: <light> needs <duration>",
		":4: error: m: <interval> must be 0 or more seconds, found -1", ":4: error: m: <color> needs a number",
		":5: warning: m: <duration> is ignored", ":5: warning: m: <interval> is ignored",
		":6: warning: m: <colour> is not known in <light> and is ignored; did you mean <color>?")
	expectChanges(t, f, 15, map[string]string{
		"cylinder::one": "dark@1 white@10 dark@11", "cylinder::two": "", "box::three": "dark@3", "box::four": "dark@11",
	})
}

func TestEachChangeIsOneMessageOnTheModifyTopic(t *testing.T) {
	f := start(t, entry("box/four", 0.005, 0.005, "<color>1 0 0</color>"))
	inbox := transport.NewInbox()
	node := f.Bus().NewNodeWithInbox(inbox)
	defer node.Close()
	var got []*msgs.Light
	if _, err := transport.Subscribe(node, "/gazebo/w/light/modify", func(light *msgs.Light) { got = append(got, light) }); err != nil {
		t.Fatal(err)
	}
	f.Step(9)
	inbox.Drain()
	if len(got) != 2 || got[0].GetName() != "m::box::four" || got[0].GetRange() != 10 || got[1].GetRange() != 0 ||
		got[0].GetDiffuse().SDF() != red || got[0].GetSpecular().SDF() != red {
		t.Errorf("got %v", got)
	}
}

func TestColourFromAnotherSenderOutlastsAPatternWithoutColours(t *testing.T) {
	f := start(t, entry("box/four", 0.005, 0.005, ""))
	f.Step(3)
	f.Publish("/world/w/light_config", `name: "m::box::four" diffuse {g: 1 a: 1}`)
	expectChanges(t, f, 10, map[string]string{"box::four": "green@3 dark@6 green@10"})
}

func TestClosingGivesTheLightBack(t *testing.T) {
	f := start(t, entry("box/four", 0.005, 1, "<color>1 0 0</color>"))
	f.Step(10)
	f.Close()
	if got := look(f, "box::four"); got != "white" {
		t.Errorf("the light is left %s", got)
	}
}
