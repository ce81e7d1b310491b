package chrome

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/widgets"
	"github.com/pergola-sim/pergola/widgets/icon"
)

// maxProblems bounds the list of each severity. The terminal has them all.
const maxProblems = 1000

// StatusBar says which systems run or are missing, counts the problems, and holds what plugins put there.
type StatusBar struct {
	// OnSystems and OnProblems are called for a click on those, and OnChange when the problems change.
	OnSystems, OnProblems, OnChange func()

	problems problem.List
	listed   map[problem.Problem]bool
	counts   [problem.Error + 1]int

	content, items *fyne.Container
	sign           *widgets.Glyph
	systems        *widgets.Text
	count          *widgets.Button
}

func newStatusBar() *StatusBar {
	s := &StatusBar{sign: widgets.NewGlyph("", 16, ""), systems: widgets.NewCaption(""), items: container.NewHBox(), listed: map[problem.Problem]bool{}}
	s.systems.Shrinks = true
	s.count = widgets.NewButton("", "Show the problems and notes", func() { s.OnProblems() })
	s.count.IconSize, s.count.LabelSize = 16, theme.SizeNameCaptionText
	show := widgets.NewButton("", "Show the systems and their times", func() { s.OnSystems() })
	systems := container.New(systemsLayout{}, show, s.sign, s.systems)
	s.content = container.New(layout.NewCustomPaddedLayout(1, 1, 4, 4), container.NewBorder(nil, nil, nil, container.NewHBox(s.items, s.count), systems))
	s.showCount()
	return s
}

// SetItems replaces what plugins have put in the bar.
func (s *StatusBar) SetItems(items []fyne.CanvasObject) {
	if !slices.Equal(items, s.items.Objects) {
		s.items.Objects = items
		s.content.Refresh()
	}
}

// systemsLayout makes a button as wide as the sign and the caption on it, if there is room.
type systemsLayout struct{}

func (systemsLayout) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

func (systemsLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	const padding, sign = 8, 20
	caption, _ := objects[2].(*widgets.Text)
	width := min(size.Width, fyne.MeasureText(caption.Text, theme.CaptionTextSize(), fyne.TextStyle{}).Width+sign+2*padding+1)
	objects[0].Resize(fyne.NewSize(width, size.Height))
	objects[1].Move(fyne.NewPos(padding, 0))
	objects[1].Resize(fyne.NewSize(16, size.Height))
	caption.Move(fyne.NewPos(padding+sign, 0))
	caption.Resize(fyne.NewSize(width-sign-2*padding, size.Height))
}

// SetSystems shows what is missing of the three usual systems, or else what runs.
func (s *StatusBar) SetSystems(systems server.SystemsChange) {
	if lacks := consequences(systems); len(lacks) > 0 {
		s.SetTrouble(strings.Join(lacks, "  "))
		return
	}
	s.sign.Icon, s.sign.ColorName = icon.Check, theme.ColorNameSuccess
	s.systems.Text, s.systems.ColorName = strings.Join(distinct(titles(systems.Loaded)), "  ·  "), theme.ColorNamePlaceHolder
	s.content.Refresh()
}

// SetTrouble shows a warning in place of the systems.
func (s *StatusBar) SetTrouble(text string) {
	s.sign.Icon, s.sign.ColorName = icon.Warning, theme.ColorNameWarning
	s.systems.Text, s.systems.ColorName = text, theme.ColorNameWarning
	s.content.Refresh()
}

// Add lists a problem, unless it is there already.
func (s *StatusBar) Add(p problem.Problem) {
	if s.listed[p] {
		return
	}
	if s.counts[p.Severity]++; s.counts[p.Severity] <= maxProblems {
		s.problems.Add(p)
		s.listed[p] = true
	}
	s.showCount()
}

// Forget takes problems that have been mended off the list.
func (s *StatusBar) Forget(mended problem.List) {
	if len(mended) == 0 {
		return
	}
	for _, p := range mended {
		if at := slices.Index(s.problems, p); at >= 0 {
			s.problems = slices.Delete(s.problems, at, at+1)
			s.counts[p.Severity]--
			delete(s.listed, p)
		}
	}
	if len(s.problems) == 0 {
		clear(s.counts[:]) // Those beyond the list go with it.
	}
	s.showCount()
}

// Clear empties the list.
func (s *StatusBar) Clear() {
	s.problems, s.counts = nil, [problem.Error + 1]int{}
	clear(s.listed)
	s.showCount()
}

// Problems returns the list, the gravest first.
func (s *StatusBar) Problems() problem.List {
	sorted := slices.Clone(s.problems)
	slices.SortStableFunc(sorted, func(a, b problem.Problem) int { return cmp.Compare(b.Severity, a.Severity) })
	return sorted
}

func (s *StatusBar) showCount() {
	if s.OnChange != nil {
		s.OnChange()
	}
	var parts []string
	for _, severity := range []problem.Severity{problem.Error, problem.Warning} {
		if n := s.counts[severity]; n == 1 {
			parts = append(parts, "1 "+severity.String())
		} else if n > 1 {
			parts = append(parts, fmt.Sprintf("%d %ss", n, severity))
		}
	}
	label := cmp.Or(strings.Join(parts, ", "), "No problems")
	if label == s.count.Label {
		return
	}
	level := widgets.Info
	if s.counts[problem.Error] > 0 {
		level = widgets.Error
	} else if s.counts[problem.Warning] > 0 {
		level = widgets.Warning
	}
	s.count.Label, s.count.Icon, s.count.ColorName = label, level.Icon(), level.ColorName()
	s.count.Refresh()
	s.content.Refresh()
}
