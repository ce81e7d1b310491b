package widgets

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
)

const (
	fieldHeight  = 24
	fieldRadius  = 5
	fieldPadding = 5
	// stepsPerArrow is how many pixels of a drag an arrow key is worth.
	stepsPerArrow = 10
)

// NumberField shows one number of a [NumberRow]. A click starts typing, which Return,
// Tab or a click elsewhere ends and Esc cancels. Dragging sideways changes the number.
type NumberField struct {
	widget.BaseWidget
	row         *NumberRow
	prefix      string
	prefixColor fyne.ThemeColorName
	value       float64

	// text is what is being typed, while the field has the focus.
	text                     []rune
	cursor                   int
	typing, changed, allMark bool
	hovered, refused         bool

	// dragged is how far a drag has gone, in pixels, from dragStart.
	dragged   float32
	dragStart float64
}

// Tapped implements fyne.Tappable.
func (f *NumberField) Tapped(*fyne.PointEvent) {
	if surface := fyne.CurrentApp().Driver().CanvasForObject(f); surface != nil && !f.Disabled() {
		f.allMark = false
		surface.Focus(f)
		f.Refresh()
	}
}

// Disabled keeps the focus from a field that cannot be changed.
func (f *NumberField) Disabled() bool { return f.row.OnChanged == nil }

// Enable implements fyne.Disableable. It is the row that decides.
func (*NumberField) Enable() {}

// Disable implements fyne.Disableable.
func (*NumberField) Disable() {}

// FocusGained implements fyne.Focusable.
func (f *NumberField) FocusGained() {
	tooltipsOver(f).dismiss() // It would cover the reason for a refusal.
	f.typing, f.changed = true, false
	f.setText(f.exactText(f.value))
}

func (f *NumberField) exactText(value float64) string {
	if f.row.Step > 0 && !f.row.Positive {
		value = math.Round(value*1e6) / 1e6
	}
	return strconv.FormatFloat(value+0, 'g', 8, 64)
}

func (f *NumberField) setText(text string) {
	f.text, f.allMark = []rune(text), true
	f.cursor = len(f.text)
	f.Refresh()
}

// FocusLost implements fyne.Focusable.
func (f *NumberField) FocusLost() {
	f.submit()
	f.typing = false
	f.Refresh()
}

// submit reports whether what was typed, if anything, is a number.
func (f *NumberField) submit() bool {
	if !f.changed {
		return true
	}
	text := strings.TrimSpace(string(f.text))
	value, err := strconv.ParseFloat(strings.ReplaceAll(text, ",", "."), 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		f.row.refuse(f, "“"+text+"” is not a number")
		return false
	}
	f.changed = false
	f.row.change(f, value, Settled)
	return true
}

// SelectedText tells the window that this is a text field, which keeps the plain keys.
func (f *NumberField) SelectedText() string {
	if f.allMark {
		return string(f.text)
	}
	return ""
}

// CancelTyping is what Esc does.
func (f *NumberField) CancelTyping() {
	f.changed = false
	f.row.refuse(nil, "")
	f.leave()
}

func (f *NumberField) leave() {
	if surface := fyne.CurrentApp().Driver().CanvasForObject(f); surface != nil {
		surface.Unfocus()
	}
}

// TypedRune implements fyne.Focusable.
func (f *NumberField) TypedRune(r rune) { f.replace(f.cursor, f.cursor, string(r)) }

// replace puts text in place of a range, or of everything while that is marked.
func (f *NumberField) replace(from, to int, text string) {
	const longest = 40
	if f.allMark {
		from, to = 0, len(f.text)
	}
	from, to = max(from, 0), min(to, len(f.text))
	if added := []rune(text); len(f.text)-(to-from)+len(added) <= longest {
		f.text, f.cursor = slices.Replace(f.text, from, to, added...), from+len(added)
		f.allMark, f.changed = false, true
		f.Refresh()
	}
}

// TypedKey implements fyne.Focusable.
func (f *NumberField) TypedKey(event *fyne.KeyEvent) {
	moves := map[fyne.KeyName]int{fyne.KeyLeft: f.cursor - 1, fyne.KeyRight: f.cursor + 1, fyne.KeyHome: 0, fyne.KeyEnd: len(f.text)}
	if to, isMove := moves[event.Name]; isMove {
		f.cursor, f.allMark = min(max(to, 0), len(f.text)), false
		f.Refresh()
	}
	switch event.Name {
	case fyne.KeyBackspace:
		f.replace(f.cursor-1, f.cursor, "")
	case fyne.KeyDelete:
		f.replace(f.cursor, f.cursor+1, "")
	case fyne.KeyUp:
		f.nudge(stepsPerArrow)
	case fyne.KeyDown:
		f.nudge(-stepsPerArrow)
	case fyne.KeyReturn, fyne.KeyEnter:
		if f.submit() {
			f.leave()
		}
	case fyne.KeyEscape:
		f.CancelTyping()
	default:
	}
}

func (f *NumberField) nudge(steps float64) {
	if f.submit() && f.row.Step > 0 {
		f.row.change(f, f.row.moved(f.value, steps), Settled)
		f.setText(f.exactText(f.value))
	}
}

// TypedShortcut implements fyne.Shortcutable.
func (f *NumberField) TypedShortcut(shortcut fyne.Shortcut) {
	switch typed := shortcut.(type) {
	case *fyne.ShortcutSelectAll:
		f.setText(string(f.text))
	case *fyne.ShortcutCopy:
		typed.Clipboard.SetContent(string(f.text))
	case *fyne.ShortcutPaste:
		f.replace(f.cursor, f.cursor, strings.Join(strings.Fields(typed.Clipboard.Content()), " "))
	}
}

// Dragged implements fyne.Draggable.
func (f *NumberField) Dragged(event *fyne.DragEvent) {
	if f.Disabled() || f.row.Step == 0 {
		return
	}
	if f.dragged += event.Dragged.DX; !f.row.dragging {
		if math.Abs(float64(f.dragged)) < clickSlop {
			return
		}
		f.leave()
		tooltipsOver(f).dismiss()
		f.row.dragging, f.dragStart = true, f.value
	}
	f.row.change(f, f.row.moved(f.dragStart, math.Round(float64(f.dragged))), Moving)
}

// DragEnd implements fyne.Draggable. A drag that went nowhere was a click.
func (f *NumberField) DragEnd() {
	if f.dragged = 0; !f.row.dragging {
		f.Tapped(nil)
		return
	}
	f.row.dragging = false
	f.row.change(f, f.value, Settled)
}

// Cursor implements desktop.Cursorable.
func (f *NumberField) Cursor() desktop.Cursor {
	switch {
	case f.Disabled():
		return desktop.DefaultCursor
	case f.typing || f.row.Step == 0:
		return desktop.TextCursor
	}
	return desktop.HResizeCursor
}

// MouseIn implements desktop.Hoverable.
func (f *NumberField) MouseIn(*desktop.MouseEvent) {
	f.hovered = true
	f.Refresh()
	if !f.typing && !f.refused {
		tooltipsOver(f).offer(f, f.row.Tooltip)
	}
}

// MouseMoved implements desktop.Hoverable.
func (*NumberField) MouseMoved(*desktop.MouseEvent) {}

// MouseOut implements desktop.Hoverable.
func (f *NumberField) MouseOut() {
	f.hovered = false
	f.Refresh()
	tooltipsOver(f).dismiss()
}
