package problems

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/panel"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/widgets"
	"github.com/pergola-sim/pergola/widgets/icon"
)

const (
	// around is how many lines are shown on each side of the problem's.
	around       = 2
	maxLineShown = 200
)

// detail shows one problem in full, over the lines of its file.
type detail struct {
	host    plugin.Host
	problem problem.Problem

	content fyne.CanvasObject
	body    *fyne.Container
	place   *widgets.Text
	open    *widgets.Button
}

func newDetail(host plugin.Host) *detail {
	d := &detail{host: host, body: container.NewVBox(), place: widgets.NewCaption("")}
	d.place.Shrinks = true
	d.open = panel.Tool(icon.Edit, "Open the file", "Open the file in your editor", func() { panel.Open(host, d.problem.Place.File) })
	copyIt := panel.Tool(icon.Clips, "", "Copy this problem", func() { fyne.CurrentApp().Clipboard().SetContent(d.problem.Error()) })
	footer := container.NewBorder(nil, nil, nil, panel.Tools(d.open, copyIt), container.New(layout.NewCustomPaddedLayout(0, 0, 4, 0), d.place))
	d.content = panel.Padded(container.NewBorder(nil, footer, nil, nil, container.NewVScroll(d.body)))
	return d
}

func (d *detail) show(p problem.Problem) {
	d.problem = p
	d.place.SetText(p.Place.String())
	d.body.Objects = []fyne.CanvasObject{widgets.NewMessageView(widgets.Message{Level: levels[p.Severity], Title: p.Entity, Body: p.Explanation()})}
	d.body.Refresh()
	d.open.Hide()
	d.host.Go(func(context.Context) {
		lines, first, readable := excerpt(p.Place)
		d.host.Do(func() {
			if d.problem != p || !readable || len(d.body.Objects) > 1 {
				return
			}
			if len(lines) > 0 {
				d.body.Add(listing(lines, first, p))
			}
			d.open.Show()
			d.content.Refresh()
		})
	})
}

// excerpt returns the lines round a place, and the number of the first.
func excerpt(place problem.Place) (lines []string, first int, readable bool) {
	if info, err := os.Stat(place.File); err != nil || !info.Mode().IsRegular() {
		return nil, 0, false
	}
	file, err := os.Open(place.File)
	if err != nil {
		return nil, 0, false
	}
	defer file.Close()
	first = max(1, place.Line-around)
	scanner := bufio.NewScanner(file)
	scanner.Buffer(nil, 1<<24)
	for number := 1; place.Line > 0 && number <= place.Line+around && scanner.Scan(); number++ {
		if number >= first {
			lines = append(lines, strings.ReplaceAll(strings.ToValidUTF8(scanner.Text(), "?"), "\t", "  "))
		}
	}
	return lines, first, true
}

// listing takes away the indentation that the lines share, and colours the problem's.
func listing(lines []string, first int, p problem.Problem) fyne.CanvasObject {
	indent := maxLineShown
	for _, line := range lines {
		if words := strings.TrimLeft(line, " "); words != "" {
			indent = min(indent, len(line)-len(words))
		}
	}
	text, digits := widget.NewRichText(), len(fmt.Sprint(first+len(lines)))
	for i, line := range lines {
		style := widget.RichTextStyle{TextStyle: fyne.TextStyle{Monospace: true}, SizeName: theme.SizeNameCaptionText, ColorName: theme.ColorNamePlaceHolder}
		mark := " "
		if first+i == p.Place.Line {
			mark, style.ColorName = ">", theme.ColorNameForeground
			if p.Severity > problem.Note {
				style.ColorName = levels[p.Severity].ColorName()
			}
		}
		text.Segments = append(text.Segments, &widget.TextSegment{
			Text: fmt.Sprintf("%s%*d  %.*s", mark, digits+1, first+i, maxLineShown, line[min(indent, len(line)):]), Style: style,
		})
	}
	return widgets.NewBar(theme.ColorNameInputBackground, container.NewHScroll(text))
}
