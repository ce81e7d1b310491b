package widgets

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/widgets/icon"
)

const (
	maxNotices  = 3
	noticeWidth = 400
	noticeGap   = dockMargin + cardMargin
	// noticeTop leaves room for a row of toolbars.
	noticeTop  = 60
	noticeLife = 8 * time.Second
)

// Notices shows messages at the top right of its area, over whatever is there.
type Notices struct {
	widget.BaseWidget
	shown []*notice
	layer *fyne.Container
	after func(time.Duration, func())
}

type notice struct {
	subject string
	message Message
	panel   *Panel
}

// NewNotices returns an area with no notices.
func NewNotices() *Notices {
	n := &Notices{layer: container.New(noticeLayout{}), after: later}
	n.ExtendBaseWidget(n)
	return n
}

// Post shows a message for a few seconds, in place of the last one on the same subject.
func (n *Notices) Post(subject string, message Message) {
	n.after(noticeLife, n.add(subject, message, nil))
}

// Pin is like Post, but the message stays until it is dismissed or replaced.
func (n *Notices) Pin(subject string, message Message) { n.add(subject, message, nil) }

// Offer is like Pin, with a button that takes the message away and calls accepted.
func (n *Notices) Offer(subject string, message Message, label string, accepted func()) {
	accept := NewButton("", "", func() {
		n.Withdraw(subject)
		accepted()
	})
	accept.Label, accept.Primary = label, true
	n.add(subject, message, container.New(layout.NewCustomPaddedLayout(0, 8, messageIconWidth+8, 0), container.NewHBox(accept)))
}

// Withdraw takes away the message on a subject.
func (n *Notices) Withdraw(subject string) {
	n.remove(func(other *notice) bool { return other.subject == subject })
}

func (n *Notices) add(subject string, message Message, footer fyne.CanvasObject) (remove func()) {
	posted := &notice{subject: subject, message: message}
	remove = func() { n.remove(func(other *notice) bool { return other == posted }) }
	dismiss := NewButton(icon.Close, "Dismiss", remove)
	dismiss.IconSize, dismiss.ColorName = 16, theme.ColorNamePlaceHolder
	body := container.NewBorder(nil, footer, nil, container.New(layout.NewCustomPaddedLayout(4, 0, 0, 0), container.NewVBox(dismiss)), NewMessageView(message))
	posted.panel = NewPanel(container.New(layout.NewCustomPaddedLayout(4, 4, 10, 6), body))

	n.Withdraw(subject)
	n.shown = append(n.shown[max(0, len(n.shown)+1-maxNotices):], posted)
	n.restack()
	return remove
}

// Clear takes away every notice.
func (n *Notices) Clear() { n.remove(func(*notice) bool { return true }) }

// Messages returns what is shown, oldest first.
func (n *Notices) Messages() []Message {
	messages := make([]Message, len(n.shown))
	for i, shown := range n.shown {
		messages[i] = shown.message
	}
	return messages
}

// CreateRenderer implements fyne.Widget.
func (n *Notices) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(n.layer) }

func (n *Notices) remove(which func(*notice) bool) {
	if slices.ContainsFunc(n.shown, which) {
		n.shown = slices.DeleteFunc(n.shown, which)
		n.restack()
	}
}

func (n *Notices) restack() {
	n.layer.Objects = nil
	for _, shown := range n.shown {
		n.layer.Objects = append(n.layer.Objects, shown.panel)
	}
	n.layer.Refresh()
}

type noticeLayout struct{}

func (noticeLayout) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

func (noticeLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	width, top := clamp(size.Width-2*noticeGap, minColumnWidth, noticeWidth), float32(noticeTop)
	for _, object := range objects {
		height := round(heightAt(object, width))
		box{size.Width - width - noticeGap, top, width, height}.place(object)
		top += height + noticeGap
	}
}
