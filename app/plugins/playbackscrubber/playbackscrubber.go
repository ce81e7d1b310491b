// Package playbackscrubber is the PlaybackScrubber plugin, which moves about in the log
// that is being played and sets its speed. WorldControl plays, pauses and steps it.
package playbackscrubber

import (
	"fmt"
	"strconv"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
	"github.com/pergola-sim/pergola/widgets"
	"github.com/pergola-sim/pergola/widgets/icon"
)

var speeds = []float64{0.1, 0.25, 0.5, 1, 2, 5, 10, 50}

// Register offers the plugin.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{
		Filename: "PlaybackScrubber", Title: "Playback scrubber", Summary: "Move about in a log", Group: plugin.RunGroup,
		Size: fyne.NewSize(460, 110), Compact: true, Load: load,
	})
}

type scrubber struct {
	host plugin.Host

	// What the server last said, or has been asked for since.
	playing, paused bool // playing says that there is a log
	now, start, end time.Duration
	speed           float64

	dragging bool
	// One request is in flight at a time, and of those that a drag makes meanwhile only the last counts.
	unanswered bool
	waiting    *msgs.LogPlaybackControl

	slider                       *widget.Slider
	rewind, back, position, pace *widgets.Button
	length                       *widgets.Text
}

func load(host plugin.Host, _ *xmlfile.Reader) (fyne.CanvasObject, error) {
	s := &scrubber{host: host, paused: true, speed: 1}
	content := s.build()
	s.update()
	for _, command := range []plugin.Command{
		{Label: "Rewind the log", Shortcut: plugin.Shortcut{Key: fyne.KeyHome}, Run: s.rewind.OnTapped},
		{Label: "Go back one step", Shortcut: plugin.Shortcut{Key: fyne.KeyComma}, Run: s.back.OnTapped},
		{Label: "Go on one step", Shortcut: plugin.Shortcut{Key: fyne.KeyPeriod}, Run: func() { s.step(1) }},
	} {
		command.State = func() plugin.CommandState { return plugin.CommandState{Disabled: !s.playing} }
		host.AddCommand(command)
	}
	_, err := transport.Subscribe(host.Node(), plugin.WorldTopic(host, "stats"), s.follow)
	return content, err
}

func (s *scrubber) build() fyne.CanvasObject {
	s.slider = widget.NewSlider(0, 1)
	s.slider.Step = time.Millisecond.Seconds()
	s.slider.OnChanged = func(seconds float64) { s.dragging = true; s.seek(duration(seconds)) }
	s.slider.OnChangeEnded = func(seconds float64) { s.dragging = false; s.seek(duration(seconds)) }

	s.rewind = widgets.NewButton(icon.Rewind, "Rewind (Home)", func() { s.seek(s.start) })
	s.back = widgets.NewButton(icon.StepBack, "Go back one step (,)", func() { s.step(-1) })
	s.position = widgets.NewButton("", "Go to a time", s.askForTime)
	s.pace = widgets.NewButton("", "Change the speed", s.offerSpeeds)
	s.rewind.IconSize, s.back.IconSize, s.position.IconSize, s.pace.IconSize = 18, 18, 18, 18
	s.length = widgets.NewText("")
	s.length.ColorName = theme.ColorNamePlaceHolder

	row := container.New(layout.NewCustomPaddedHBoxLayout(0), s.rewind, s.back, s.position, s.length, layout.NewSpacer(), s.pace)
	rows := container.New(layout.NewCustomPaddedVBoxLayout(-8),
		layout.NewSpacer(), s.slider, container.New(layout.NewCustomPaddedLayout(0, 0, 6, 4), row), layout.NewSpacer())
	return container.New(layout.NewCustomPaddedLayout(0, 4, 2, 2), rows)
}

func duration(seconds float64) time.Duration {
	return time.Duration(seconds * float64(time.Second)).Round(time.Microsecond)
}

func (s *scrubber) follow(stats *msgs.WorldStatistics) {
	if s.dragging || s.unanswered {
		return // It is out of date.
	}
	log := stats.GetLogPlaybackStats()
	s.playing, s.paused, s.now = log != nil, stats.GetPaused(), stats.GetSimTime().Duration()
	s.start, s.end = log.GetStartTime().Duration(), log.GetEndTime().Duration()
	if text, given := log.GetHeader().Lookup("speed"); given {
		s.speed, _ = strconv.ParseFloat(text, 64) // The server wrote it.
	}
	s.update()
}

func (s *scrubber) update() {
	position, length := clock(s.now, s.end), "/  "+clock(s.end, s.end)
	if !s.playing {
		position, length = "", "No log is being played"
	}
	s.length.SetText(length)
	show := func(button *widgets.Button, label string) {
		if button.Label != label || button.Disabled == s.playing {
			button.Label, button.Disabled = label, !s.playing
			button.Refresh()
		}
	}
	show(s.rewind, "")
	show(s.back, "")
	show(s.position, position)
	show(s.pace, "Speed "+speedLabel(s.speed))

	if !s.playing {
		s.slider.Disable()
		return
	}
	s.slider.Enable()
	low, high, value := s.start.Seconds(), max(s.end, s.start+1).Seconds(), s.now.Seconds()
	if !s.dragging && (low != s.slider.Min || high != s.slider.Max || value != s.slider.Value) {
		s.slider.Min, s.slider.Max, s.slider.Value = low, high, value // SetValue would seek.
		s.slider.Refresh()
	}
}

func speedLabel(speed float64) string { return fmt.Sprintf("%g×", speed) }

// seek holds the log still during a drag, and lets it play on afterwards if it was playing.
func (s *scrubber) seek(to time.Duration) {
	s.now = max(s.start, min(to, s.end))
	s.send(&msgs.LogPlaybackControl{Pause: s.paused || s.dragging, Seek: msgs.NewTime(s.now)})
}

func (s *scrubber) step(steps int32) {
	s.paused = true
	s.send(&msgs.LogPlaybackControl{Pause: true, MultiStep: steps})
}

func (s *scrubber) setSpeed(speed float64) {
	s.speed = speed
	header := &msgs.Header{}
	header.Add("speed", strconv.FormatFloat(speed, 'g', -1, 64))
	s.send(&msgs.LogPlaybackControl{Header: header, Pause: s.paused})
}

func (s *scrubber) send(request *msgs.LogPlaybackControl) {
	s.update()
	if s.unanswered {
		s.waiting = request
		return
	}
	s.unanswered, s.waiting = true, nil
	// The server reports its own refusals.
	transport.CallAsync(s.host.Node(), plugin.WorldTopic(s.host, "playback/control"), request, func(_ *msgs.Boolean, err error) {
		if s.unanswered = false; err != nil {
			s.host.Report(problem.Place{}.Errorf("the log cannot be controlled: %v", err))
		} else if s.waiting != nil {
			s.send(s.waiting)
		}
	})
}

func (s *scrubber) offerSpeeds() {
	menu := fyne.NewMenu("")
	for _, speed := range speeds {
		menu.Items = append(menu.Items, &fyne.MenuItem{Label: speedLabel(speed), Checked: speed == s.speed, Action: func() { s.setSpeed(speed) }})
	}
	widgets.ShowMenuAbove(menu, s.host.Window().Canvas(), s.pace)
}

func (s *scrubber) askForTime() {
	entry := widget.NewEntry()
	entry.SetText(clock(s.now, s.end))
	entry.Validator = func(text string) error {
		_, err := readClock(text)
		return err
	}
	item := &widget.FormItem{Widget: entry, HintText: "Seconds, or a time such as 1:30.5"}
	form := dialog.NewForm("Go to a time", "Go", "Cancel", []*widget.FormItem{item}, func(confirmed bool) {
		if to, err := readClock(entry.Text); confirmed && err == nil {
			s.seek(to)
		}
	}, s.host.Window())
	entry.OnSubmitted = func(string) { form.Submit() }
	form.Resize(fyne.NewSize(340, form.MinSize().Height))
	form.Show()
	s.host.Window().Canvas().Focus(entry)
	entry.TypedShortcut(&fyne.ShortcutSelectAll{})
}
