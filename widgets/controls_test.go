package widgets

import (
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/test"

	"github.com/pergola-sim/pergola/widgets/icon"
)

// timers stands in for the clock.
type timers []func()

func (t *timers) after(_ time.Duration, do func()) { *t = append(*t, do) }

func (t *timers) expire() {
	for _, do := range *t {
		do()
	}
	*t = nil
}

func TestATooltipComesAfterAPauseAndStaysInTheWindow(t *testing.T) {
	button := NewButton(icon.Play, "A tip that is far wider than its button", nil)
	var layer *TooltipLayer
	surface := showing(t, func() fyne.CanvasObject {
		layer = NewTooltipLayer(container.NewWithoutLayout(button))
		return layer
	}).Canvas()
	box{970, 570, 30, 30}.place(button)
	var clock timers
	layer.after = clock.after

	test.MoveMouse(surface, fyne.NewPos(980, 580))
	test.MoveMouse(surface, fyne.NewPos(10, 10))
	if clock.expire(); layer.bubble.Visible() {
		t.Fatal("a tip shows after the mouse has passed by")
	}
	test.MoveMouse(surface, fyne.NewPos(980, 580))
	clock.expire()
	corner := layer.bubble.Position().Add(layer.bubble.Size())
	if !layer.bubble.Visible() || layer.text.Text != button.Tooltip || corner.X > 1000 || corner.Y > 570 {
		t.Errorf("the tip %q ends at %v", layer.text.Text, corner)
	}
	if tap(surface, button); layer.bubble.Visible() {
		t.Error("the tip outlasts a click")
	}
}

func TestAButtonTakesAClickThatSlipsButNotOneThatLeaves(t *testing.T) {
	taps := 0
	button := NewButton(icon.Play, "", func() { taps++ })
	showing(t, func() fyne.CanvasObject { return button })
	for _, x := range []float32{5, -5} {
		button.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: fyne.NewPos(x, 5)}})
		button.DragEnd()
	}
	button.Disabled = true
	if test.Tap(button); taps != 1 {
		t.Errorf("%d taps, want 1", taps)
	}
}

func TestTextThatShrinksEndsInAnEllipsis(t *testing.T) {
	text := NewText(strings.Repeat("wide ", 50))
	text.Shrinks = true
	showing(t, func() fyne.CanvasObject { return container.NewGridWrap(fyne.NewSize(120, 20), text) })
	line := test.WidgetRenderer(text).Objects()[0].(*canvas.Text)
	if width := line.MinSize().Width; !strings.HasSuffix(line.Text, "…") || width > 120 || width < 100 {
		t.Errorf("%q is %v wide", line.Text, width)
	}
}

func TestNoticesComeAndGo(t *testing.T) {
	notices := NewNotices()
	showing(t, func() fyne.CanvasObject { return notices })
	var clock timers
	notices.after = clock.after
	want := func(titles string) {
		t.Helper()
		got := ""
		for _, message := range notices.Messages() {
			got += message.Title
		}
		if got != titles {
			t.Errorf("the notices are %q, want %q", got, titles)
		}
	}
	notices.Post("file", Message{Title: "a"})
	notices.Pin("file", Message{Title: "B", Body: strings.Repeat("many words ", 30)})
	notices.Post("other", Message{Title: "c"})
	want("Bc")
	first, second := notices.shown[0].panel, notices.shown[1].panel
	if first.Size().Height < 2*second.Size().Height || second.Position().Y < first.Position().Y+first.Size().Height {
		t.Errorf("a long notice of %v is followed at %v", first.Size(), second.Position())
	}
	clock.expire()
	want("B")
	for _, title := range []string{"d", "e", "f"} {
		notices.Post(title, Message{Title: title})
	}
	want("def")
}
