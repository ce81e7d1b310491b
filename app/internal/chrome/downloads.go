package chrome

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/server/fuel"
	"github.com/pergola-sim/pergola/widgets"
)

// maxDownloadRows is how many downloads are shown by name.
const maxDownloadRows = 5

// Downloads shows a bar for each download, in the middle of the window, while there are any.
type Downloads struct {
	rows   []*downloadRow
	layer  *fyne.Container
	list   *fyne.Container
	cancel *widget.Button
}

type downloadRow struct {
	url     string
	amount  *widgets.Text
	meter   *widgets.Meter
	content fyne.CanvasObject
}

func newDownloads() *Downloads {
	d := &Downloads{list: container.New(layout.NewCustomPaddedVBoxLayout(10)), cancel: widget.NewButton("Cancel", nil)}
	heading := widgets.NewText("Downloading from Fuel")
	heading.Bold, d.cancel.Hidden = true, true
	width := &canvas.Rectangle{}
	width.SetMinSize(fyne.NewSize(340, 0))
	body := container.NewVBox(container.NewBorder(nil, nil, nil, d.cancel, heading), width, d.list)
	d.layer = container.NewCenter(widgets.NewPanel(container.New(layout.NewCustomPaddedLayout(12, 16, 16, 16), body)))
	d.layer.Hide()
	return d
}

// SetCancel gives the downloads a button that calls cancel. Nil takes it away.
func (d *Downloads) SetCancel(cancel func()) {
	d.cancel.OnTapped, d.cancel.Hidden = cancel, cancel == nil
	if d.layer.Visible() {
		d.layer.Refresh()
	}
}

// Update shows how far a download has come.
func (d *Downloads) Update(progress fuel.Progress) {
	at := slices.IndexFunc(d.rows, func(row *downloadRow) bool { return row.url == progress.URL })
	switch {
	case progress.Done && at >= 0:
		d.rows = slices.Delete(d.rows, at, at+1)
		d.relist()
	case progress.Done:
	case at < 0:
		row := newDownloadRow(progress)
		d.rows = append(d.rows, row)
		d.relist()
	default:
		d.rows[at].update(progress)
	}
}

func (d *Downloads) relist() {
	d.list.Objects = nil
	for _, row := range d.rows[:min(len(d.rows), maxDownloadRows)] {
		d.list.Objects = append(d.list.Objects, row.content)
	}
	if more := len(d.rows) - maxDownloadRows; more > 0 {
		d.list.Objects = append(d.list.Objects, widgets.NewCaption(fmt.Sprintf("and %d more", more)))
	}
	if len(d.rows) == 0 {
		d.layer.Hide()
		return
	}
	d.layer.Show()
	d.layer.Refresh()
}

func newDownloadRow(progress fuel.Progress) *downloadRow {
	row, name := &downloadRow{url: progress.URL, amount: widgets.NewCaption(""), meter: widgets.NewMeter()}, widgets.NewText(progress.Name)
	name.Shrinks = true
	row.content = container.NewVBox(container.NewBorder(nil, nil, nil, row.amount, name), row.meter)
	row.update(progress)
	return row
}

func (r *downloadRow) update(progress fuel.Progress) {
	const megabyte = 1e6
	received, total := float64(progress.Received)/megabyte, float64(progress.Total)/megabyte
	if progress.Total <= 0 {
		r.amount.SetText(fmt.Sprintf("%.1f MB", received))
		return
	}
	r.amount.SetText(fmt.Sprintf("%.1f of %.1f MB", received, total))
	r.meter.SetFraction(received / total)
}
