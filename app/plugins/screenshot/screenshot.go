// Package screenshot is the Screenshot plugin, which saves the 3D view as a PNG file.
//
// The service /gui/screenshot takes a folder, which later screenshots also go to,
// and answers once the file is written.
package screenshot

import (
	"cmp"
	"context"
	"errors"
	"image"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/pictures"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
	"github.com/pergola-sim/pergola/widgets"
	"github.com/pergola-sim/pergola/widgets/icon"
)

// Register offers the plugin.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{Filename: "Screenshot", Summary: "Save the 3D view as a picture", Group: plugin.ViewGroup, Load: load})
}

type photographer struct {
	host   plugin.Host
	folder string
}

func load(host plugin.Host, _ *xmlfile.Reader) (fyne.CanvasObject, error) {
	p := &photographer{host: host}
	take := func() { p.take(p.folder, func(*msgs.Boolean) {}) }
	host.AddCommand(plugin.Command{
		Menu: plugin.ViewMenu, Section: "Tools", Label: "Save a screenshot", Shortcut: plugin.Shortcut{Key: fyne.KeyF12}, Run: take,
	})
	button := widgets.NewButton(icon.Snapshot, "Save a screenshot (F12)", take)
	button.IconSize = 24
	err := transport.Serve(host.Node(), "/gui/screenshot", func(request *msgs.StringMsg, reply func(*msgs.Boolean)) {
		p.take(cmp.Or(request.GetData(), p.folder), reply)
	})
	return container.New(layout.NewCustomPaddedLayout(4, 4, 4, 4), container.NewVBox(button)), err
}

func (p *photographer) take(folder string, reply func(*msgs.Boolean)) {
	finish := func(path string, err error) {
		if err != nil {
			p.host.Report(problem.Place{}.Errorf("the screenshot was not saved: %v", err))
		} else {
			p.folder = folder
			p.host.Notify("Screenshot saved", path)
		}
		reply(&msgs.Boolean{Data: err == nil})
	}
	var picture *image.RGBA
	if scene := p.host.Scene(); scene != nil {
		picture = scene.Picture()
	}
	if picture == nil {
		finish("", errors.New("the 3D view shows no picture"))
		return
	}
	p.host.Go(func(context.Context) {
		path, err := pictures.Save(picture, folder, pictures.Now())
		p.host.Do(func() { finish(path, err) })
	})
}
