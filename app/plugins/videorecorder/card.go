package videorecorder

import (
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/form"
	"github.com/pergola-sim/pergola/widgets"
	"github.com/pergola-sim/pergola/widgets/icon"
)

type card struct {
	button *widgets.Button
	status *widgets.Text
	format *widget.Select
}

func (r *recorder) build() fyne.CanvasObject {
	c := &r.card
	c.button, c.status = widgets.NewButton(icon.Record, "Record the 3D view", r.toggle), widgets.NewText("")
	c.button.IconSize, c.button.ColorName, c.status.Shrinks = 24, theme.ColorNameError, true
	c.format = widget.NewSelect(formats, func(format string) { r.format = format })
	if c.format.Selected = r.format; !r.hasFFmpeg {
		c.format.Options = []string{r.format}
	}
	simTime := form.Row("In sim time", form.NewToggle(&r.useSimTime, func() {}))
	r.host.AddCommand(plugin.Command{
		Menu: plugin.ViewMenu, Section: "Tools", Label: "Record a video", Run: r.toggle,
		State: func() plugin.CommandState { return plugin.CommandState{Checked: r.take != nil} },
	})
	r.show()
	details := []fyne.CanvasObject{container.NewVBox(layout.NewSpacer(), c.status, layout.NewSpacer()), form.Row("Format", c.format), simTime}
	return container.New(&shrinking{}, append([]fyne.CanvasObject{c.button}, details...)...)
}

// shrinking lays out the button, the status beside it and the settings below. Worlds
// often give the plugin a card the size of a button, and then that is all it shows.
type shrinking struct{}

func (*shrinking) MinSize(objects []fyne.CanvasObject) fyne.Size {
	return objects[0].MinSize().AddWidthHeight(8, 8)
}

func (*shrinking) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	const roomy, gap = 160, 6
	button, margin := objects[0].MinSize(), float32(8)
	if size.Width < roomy || size.Height < button.Height+2*margin {
		margin = 4
	}
	objects[0].Resize(button)
	objects[0].Move(fyne.NewPos(margin, margin))
	next := fyne.NewPos(margin+button.Width+gap, margin)
	for i, row := range objects[1:] {
		height := row.MinSize().Height
		if i == 0 {
			height = button.Height
		}
		if fits := size.Width >= roomy && next.Y+height <= size.Height; fits {
			row.Show()
		} else {
			row.Hide()
		}
		row.Move(next)
		row.Resize(fyne.NewSize(size.Width-next.X-margin, height))
		next = fyne.NewPos(margin+2, next.Y+height+gap)
	}
}

func (r *recorder) show() {
	c, status := &r.card, "Ready"
	switch {
	case r.take != nil:
		seconds := r.take.frames / framesPerSecond
		status = fmt.Sprintf("Recording  %d:%02d", seconds/60, seconds%60)
	case len(r.saving) > 0:
		status = "Saving…"
	case !r.hasFFmpeg:
		status = "Install ffmpeg for video files"
	}
	c.status.SetText(status)
	if recording := r.take != nil; recording != c.button.Active {
		c.button.Active, c.button.Icon, c.button.Tooltip = recording, icon.Record, "Record the 3D view"
		set := fyne.Disableable.Enable
		if recording {
			c.button.Icon, c.button.Tooltip, set = icon.Stop, "Stop and save", fyne.Disableable.Disable
		}
		set(c.format)
		c.button.Refresh()
	}
}
