package firstpanel

import (
	"errors"

	"fyne.io/fyne/v2"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

func Register(r *plugin.Registry) {
	r.Add(plugin.Definition{Filename: "first", Load: func(plugin.Host, *xmlfile.Reader) (fyne.CanvasObject, error) {
		return nil, errors.New("made by first")
	}})
}
