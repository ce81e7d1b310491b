package worldcontrol

import (
	"testing"

	"fyne.io/fyne/v2"

	"github.com/pergola-sim/pergola/app/internal/plugintest"
	"github.com/pergola-sim/pergola/app/internal/uitest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/widgets"
)

func TestStepPlayPauseAndReset(t *testing.T) {
	f := plugintest.New(t, "")
	var stats *msgs.WorldStatistics
	if _, err := transport.Subscribe(f.Host().Node(), "/stats", func(s *msgs.WorldStatistics) { stats = s }); err != nil {
		t.Fatal(err)
	}
	content := f.Load(Register, "<use_event>true</use_event>").Content

	f.Tap("Take one step")
	f.Tap("Change how many")
	f.Tap("Take 10 steps")
	f.Until("11 steps", func() bool { return stats.GetIterations() == 11 && stats.GetPaused() })

	f.Hub.PressKey(fyne.KeySpace)
	f.Until("the world to play", func() bool { return stats.GetIterations() > 50 })
	if !f.Button(content, "Take").Disabled {
		t.Error("a playing world can be stepped")
	}
	f.Tap("Pause")
	f.Until("the pause", func() bool { return stats.GetPaused() })
	f.Tap("Reset")
	f.Until("the reset", func() bool { return stats.GetIterations() == 0 })
	if len(f.Problems) > 0 {
		t.Error(f.Problems)
	}
}

func TestTheButtonFollowsTheServer(t *testing.T) {
	f := plugintest.New(t, "")
	content := f.Load(Register, "<start_paused>false</start_paused>").Content
	play := f.Button(content, "Pause")
	f.Until("the button to offer play", func() bool { return play.Tooltip == "Play (Space)" })
}

func TestParametersTakeButtonsAway(t *testing.T) {
	f := plugintest.New(t, "")
	content := f.Load(Register, "<play_pause>false</play_pause><step>0</step><record>false</record>").Content
	if buttons := uitest.Find[*widgets.Button](content); len(buttons) != 2 || f.Hub.WantsKey(fyne.KeySpace) {
		t.Errorf("there are %d buttons, or Space still works; want only reset and its menu", len(buttons))
	}
}

func TestARequestThatFailsIsReportedAndUndone(t *testing.T) {
	f := plugintest.New(t, "")
	content := f.Load(Register, "<service>/nobody</service><stats_topic>/silent</stats_topic>").Content
	f.Tap("Play")
	f.UntilReported("/nobody")
	f.Button(content, "Play")
}
