package chrome

import (
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/widgets"
	"github.com/pergola-sim/pergola/widgets/icon"
)

// maxOnSheet bounds a list whose every row is laid out. The terminal has them all.
const maxOnSheet = 100

// Sheet lists problems, or shortcuts, in the middle of the window. The rest stays usable.
type Sheet struct {
	layer *fyne.Container
	title string
	// rows and scroll are kept to work out the height that the list wants.
	rows   *fyne.Container
	scroll *container.Scroll
}

func newSheet() *Sheet {
	s := &Sheet{}
	s.layer = container.New(sheetLayout{s})
	return s
}

// Show lists problems under a title and over some buttons, in place of what was shown.
func (s *Sheet) Show(title string, problems problem.List, buttons ...fyne.CanvasObject) {
	var rows []fyne.CanvasObject
	for _, p := range problems[:min(len(problems), maxOnSheet)] {
		rows = append(rows, widgets.NewMessageView(Describe(p)))
	}
	if len(problems) == 0 {
		rows = append(rows, widgets.NewMessageView(widgets.Message{Body: "There is nothing to report."}))
	}
	s.show(title, rows, buttons)
}

func (s *Sheet) show(title string, rows, buttons []fyne.CanvasObject) {
	s.title, s.rows = title, container.NewVBox(rows...)
	s.scroll = container.NewVScroll(s.rows)

	heading := widgets.NewText(title)
	heading.Bold, heading.Shrinks, heading.SizeName = true, true, theme.SizeNameSubHeadingText
	top := container.NewBorder(nil, nil, nil, widgets.NewButton(icon.Close, "Close (Esc)", s.Hide), heading)
	var bottom fyne.CanvasObject
	if len(buttons) > 0 {
		row := container.New(layout.NewCustomPaddedHBoxLayout(8), append([]fyne.CanvasObject{layout.NewSpacer()}, buttons...)...)
		bottom = container.New(layout.NewCustomPaddedLayout(8, 2, 0, 4), row)
	}
	body := container.NewBorder(container.NewVBox(top, widget.NewSeparator()), bottom, nil, nil, s.scroll)
	s.layer.Objects = []fyne.CanvasObject{widgets.NewPanel(container.New(layout.NewCustomPaddedLayout(10, 12, 16, 12), body))}
	s.layer.Refresh()
}

// Hide takes the sheet away.
func (s *Sheet) Hide() {
	if s.Visible() {
		s.layer.RemoveAll()
		s.layer.Refresh()
	}
}

// Visible reports whether the sheet is shown.
func (s *Sheet) Visible() bool { return len(s.layer.Objects) > 0 }

type sheetLayout struct{ sheet *Sheet }

func (sheetLayout) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

func (l sheetLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	const maxWidth, margin = 640, 24
	whole := func(length float32) float32 { return float32(math.Ceil(float64(length))) }
	for _, panel := range objects {
		width, room := min(maxWidth, size.Width-2*margin), size.Height-2*margin
		panel.Resize(fyne.NewSize(width, room)) // The text wraps, which gives the rows their heights.
		l.sheet.rows.Layout.Layout(l.sheet.rows.Objects, l.sheet.rows.Size())
		height := whole(min(room, room-l.sheet.scroll.Size().Height+l.sheet.rows.MinSize().Height+1))
		panel.Resize(fyne.NewSize(width, height))
		panel.Move(fyne.NewPos(whole((size.Width-width)/2), whole(margin+(room-height)/3)))
	}
}
