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
const maxProblems = 100

// StatusBar says which systems run or are missing, and counts the problems.
type StatusBar struct {
	problems problem.List
	counts   [problem.Error + 1]int

	content *fyne.Container
	sign    *widgets.Glyph
	systems *widgets.Text
	count   *widgets.Button
}

func newStatusBar(sheet *Sheet) *StatusBar {
	s := &StatusBar{sign: widgets.NewGlyph("", 16, ""), systems: widgets.NewCaption("")}
	s.systems.Shrinks = true
	s.count = widgets.NewButton("", "Show the problems and notes", func() { sheet.toggle("Problems", s.Problems()) })
	s.count.IconSize, s.count.LabelSize = 16, theme.SizeNameCaptionText
	s.content = container.New(layout.NewCustomPaddedLayout(1, 1, 12, 4), container.NewBorder(nil, nil, s.sign, s.count, s.systems))
	s.showCount()
	return s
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
	if slices.Contains(s.problems, p) {
		return
	}
	if s.counts[p.Severity]++; s.counts[p.Severity] <= maxProblems {
		s.problems.Add(p)
	}
	s.showCount()
}

// Forget takes problems that have been mended off the list.
func (s *StatusBar) Forget(mended problem.List) {
	for _, p := range mended {
		if at := slices.Index(s.problems, p); at >= 0 {
			s.problems = slices.Delete(s.problems, at, at+1)
			s.counts[p.Severity]--
		}
	}
	s.showCount()
}

// Clear empties the list.
func (s *StatusBar) Clear() {
	s.problems, s.counts = nil, [problem.Error + 1]int{}
	s.showCount()
}

// Problems returns the list, the gravest first.
func (s *StatusBar) Problems() problem.List {
	sorted := slices.Clone(s.problems)
	slices.SortStableFunc(sorted, func(a, b problem.Problem) int { return cmp.Compare(b.Severity, a.Severity) })
	return sorted
}

func (s *StatusBar) showCount() {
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
