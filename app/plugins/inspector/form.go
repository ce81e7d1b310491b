package inspector

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/widgets"
	"github.com/pergola-sim/pergola/widgets/icon"
)

const (
	labelWidth = 76
	lineHeight = 24
	lineGap    = 3
)

// form is the rows for one entity.
type form struct {
	host   plugin.Host
	view   ecs.View
	entity ecs.Entity
	closed map[string]bool

	body, section *fyne.Container
	// readers each bring one row up to date.
	readers []func()
	numbers []*widgets.NumberRow
	// gesture is the drag that is under way, or nil.
	gesture plugin.Gesture
	ended   bool
	// drafts are what was last sent, while unsettled counts edits that the window may not show yet.
	drafts    drafts
	unsettled int
}

func newForm(host plugin.Host, e ecs.Entity, closed map[string]bool) *form {
	return &form{host: host, view: host.Entities(), entity: e, closed: closed, body: column()}
}

func column() *fyne.Container { return container.New(layout.NewCustomPaddedVBoxLayout(lineGap)) }

func (f *form) read() {
	for _, read := range f.readers {
		read()
	}
}

// end keeps what was being typed or dragged as the form goes.
func (f *form) end() {
	if f.host == nil {
		return
	}
	surface := f.host.Window().Canvas()
	for _, row := range f.numbers {
		if row.Holds(surface.Focused()) {
			surface.Unfocus()
		}
	}
	if f.ended = true; f.gesture != nil {
		f.gesture.Commit()
	}
}

// heading starts a section, which a click on its title closes and opens.
func (f *form) heading(title string) {
	section := column()
	section.Hidden = f.closed[title]
	button := widgets.NewButton("", "", nil)
	button.Label, button.IconSize, button.LabelSize, button.ColorName = title, 12, theme.SizeNameCaptionText, theme.ColorNamePlaceHolder
	point := func() {
		if button.Icon = icon.ChevronDown; section.Hidden {
			button.Icon = icon.ChevronRight
		}
	}
	button.OnTapped = func() {
		f.closed[title], section.Hidden = !section.Hidden, !section.Hidden
		point()
		f.body.Refresh()
	}
	point()
	line := container.New(headingLayout{}, button, widget.NewSeparator())
	f.section, f.body.Objects = section, append(f.body.Objects, line, section)
}

// line is a labelled control, and under it the reason why its last value was refused.
type line struct {
	form      *form
	label     string
	reason    *widget.Label
	box       *fyne.Container
	unsettled int
}

func (f *form) add(label string, control fyne.CanvasObject) *line {
	caption := widgets.NewCaption(label)
	caption.Shrinks = true
	l := &line{form: f, label: label, box: container.New(layout.NewCustomPaddedVBoxLayout(0), container.New(lineLayout{}, caption, control))}
	f.section.Objects = append(f.section.Objects, l.box)
	return l
}

func (l *line) explain(reason string) {
	if l.reason == nil && reason == "" {
		return
	}
	if l.reason == nil {
		l.reason = &widget.Label{Importance: widget.DangerImportance, Wrapping: fyne.TextWrapWord, SizeName: theme.SizeNameCaptionText}
		l.reason.Resize(l.box.Size())
		l.box.Objects = append(l.box.Objects, l.reason)
	}
	if reason != l.reason.Text {
		l.reason.Hidden = reason == ""
		l.reason.SetText(reason)
		l.form.body.Refresh()
	}
}

// send makes an edit: a drag is many previews and one step.
func (l *line) send(edit plugin.Edit, progress widgets.Progress, refused func(reason string)) {
	f := l.form
	label := "Set " + strings.ToLower(l.label) + " of " + component.Name.Of(f.view, f.entity)
	if f.ended {
		return
	}
	if progress == widgets.Moving && f.gesture == nil {
		f.gesture = f.host.Begin(label)
	}
	if f.gesture != nil {
		if f.gesture.Preview(edit); progress == widgets.Settled {
			f.gesture.Commit()
			f.gesture, f.drafts = nil, drafts{}
			f.read() // A refused preview changes nothing, so nothing else would put the row right.
		}
		return
	}
	settle := l.unsettle()
	f.host.Try(label, func(outcome plugin.Outcome) {
		settle(outcome.Err == nil)
		refused("")
		for _, p := range problem.From(outcome.Err, problem.Place{}) {
			if f.ended { // There is no place left to say it in.
				p.Message = label + ": " + p.Message
				f.host.Report(p)
				continue
			}
			refused(p.Explanation())
		}
	}, edit)
}

// numberRow adds some numbers. With no edit they only show.
func (f *form) numberRow(label string, row *widgets.NumberRow, get func() []float64, edit func([]float64) plugin.Edit) {
	l := f.add(label, row)
	if row.OnRefusal = l.explain; edit != nil {
		row.OnChanged = func(values []float64, progress widgets.Progress) { l.send(edit(values), progress, row.Refuse) }
	}
	f.numbers, f.readers = append(f.numbers, row), append(f.readers, func() {
		if l.unsettled == 0 {
			row.SetValues(get()...)
		}
	})
}

func (f *form) number(label string, row *widgets.NumberRow, get func() float64, edit func(float64) plugin.Edit) {
	f.numberRow(label, row, func() []float64 { return []float64{get()} }, func(values []float64) plugin.Edit { return edit(values[0]) })
}

func (f *form) toggle(label string, get func() bool, edit func(bool) plugin.Edit) {
	toggle := widgets.NewToggle(nil)
	l := f.add(label, container.NewHBox(toggle))
	toggle.OnChanged = func(on bool) { l.send(edit(on), widgets.Settled, l.explain) }
	f.readers = append(f.readers, func() { toggle.SetOn(get()) })
}

func (f *form) color(label string, get func() sdf.Color, edit func(sdf.Color) plugin.Edit) {
	field := widgets.NewColorField(nil)
	l := f.add(label, field)
	field.OnChanged = func(c widgets.RGB, progress widgets.Progress) {
		l.send(edit(sdf.Color{R: c[0], G: c[1], B: c[2], A: get().A}), progress, l.explain)
	}
	f.readers = append(f.readers, func() {
		c := get()
		field.SetColor(widgets.RGB{c.R, c.G, c.B})
	})
}

// text adds a fact that does not change, unless it is empty.
func (f *form) text(label, text string) {
	if text == "" {
		return
	}
	shown := widgets.NewCaption(text)
	shown.ColorName, shown.Shrinks = theme.ColorNameForeground, true
	f.add(label, container.New(layout.NewCustomPaddedLayout(0, 0, 5, 0), shown))
}

// lineLayout puts a label and its control side by side.
type lineLayout struct{}

func (lineLayout) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSize(labelWidth, lineHeight) }

func (lineLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	width := max(labelWidth, min(size.Width/4, 2*labelWidth))
	objects[0].Resize(fyne.NewSize(width-lineGap, size.Height))
	objects[1].Move(fyne.NewPos(width, 0))
	objects[1].Resize(fyne.NewSize(max(size.Width-width, 0), size.Height))
}

// headingLayout puts a rule after a title, whose arrow stands in the margin.
type headingLayout struct{}

func (headingLayout) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSize(0, lineHeight+2) }

func (headingLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	const outdent, above = 10, 4
	title := objects[0].MinSize()
	objects[0].Move(fyne.NewPos(-outdent, above))
	objects[0].Resize(fyne.NewSize(title.Width, size.Height-above))
	objects[1].Move(fyne.NewPos(title.Width-outdent, (size.Height+above)/2))
	objects[1].Resize(fyne.NewSize(max(size.Width-title.Width+outdent, 0), 1))
}
