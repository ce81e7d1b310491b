package playbackscrubber

import (
	"path/filepath"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/app/internal/plugintest"
	"github.com/pergola-sim/pergola/app/internal/uitest"
	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/statelog"
	"github.com/pergola-sim/pergola/server/transport"
)

// playing starts a world that plays a log of 100 s, and returns its latest statistics too.
func playing(t *testing.T) (*plugintest.Fixture, func() *msgs.WorldStatistics) {
	t.Helper()
	home := t.TempDir()
	folder := filepath.Join(home, "log")
	srv, err := server.New(server.Config{
		SDF:    `<sdf version="1.11"><world name="w"><physics><max_step_size>1</max_step_size></physics></world></sdf>`,
		Record: &statelog.Options{Path: folder}, Getenv: func(name string) string { return map[string]string{"HOME": home}[name] },
	})
	if err != nil {
		t.Fatal(err)
	}
	srv.Step(100)
	srv.Close()
	f := plugintest.New(t, `<plugin filename="gz-sim-log-system" name="gz::sim::systems::LogPlayback"><playback_path>`+folder+`</playback_path></plugin>`)
	var stats *msgs.WorldStatistics
	if _, err := transport.Subscribe(f.Host().Node(), "/stats", func(s *msgs.WorldStatistics) { stats = s }); err != nil {
		t.Fatal(err)
	}
	return f, func() *msgs.WorldStatistics { return stats }
}

func choose(f *plugintest.Fixture, label string) {
	overlay := f.Window().Canvas().Overlays().Top()
	for _, menu := range uitest.Find[*widget.PopUpMenu](overlay) {
		for i, item := range menu.Items {
			if speedLabel(speeds[i]) == label {
				item.(fyne.Tappable).Tapped(nil)
			}
		}
	}
}

func TestDraggingSteppingRewindingAndSpeed(t *testing.T) {
	f, stats := playing(t)
	slider := uitest.Find[*widget.Slider](f.Load(Register, "").Content)[0]
	f.UntilShown("01:40.000")
	until := func(want time.Duration) {
		t.Helper()
		f.Until(want.String(), func() bool { return stats().GetSimTime().Duration() == want && stats().GetPaused() })
		f.UntilShown(clock(want, 0))
	}
	for _, seconds := range []float64{10, 90, 50, 61.5} {
		slider.OnChanged(seconds)
	}
	slider.OnChangeEnded(61.5)
	until(61500 * time.Millisecond)
	f.Tap("Go back")
	until(61499 * time.Millisecond)
	f.Tap("Rewind")
	until(0)

	f.Tap("Change the speed")
	choose(f, "50×")
	f.Until("the speed", func() bool {
		speed, _ := stats().GetLogPlaybackStats().GetHeader().Lookup("speed")
		return speed == "50"
	})
	transport.CallAsync(f.Host().Node(), "/world/test/control", &msgs.WorldControl{}, func(*msgs.Boolean, error) {})
	until(100 * time.Second)
	f.Until("the slider to reach the end", func() bool { return slider.Value == 100 })
	if len(f.Problems) > 0 {
		t.Error(f.Problems)
	}
}

func TestWithNoLogItSaysSo(t *testing.T) {
	f := plugintest.New(t, "")
	content := f.Load(Register, "").Content
	if f.UntilShown("No log is being played"); !f.Button(content, "Rewind").Disabled {
		t.Error("it offers to rewind")
	}
}

func TestReadingATime(t *testing.T) {
	for text, want := range map[string]time.Duration{"90.5": 90500 * time.Millisecond, " 1:30.5": 90500 * time.Millisecond, "1:00:01": 3601 * time.Second} { //nolint:gocritic // The space is what a user types.
		if got, err := readClock(text); got != want || err != nil {
			t.Errorf("%q is %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "-1", "NaN", "Inf", "1:2:3:4", "1:", "soon"} {
		if _, err := readClock(text); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}
