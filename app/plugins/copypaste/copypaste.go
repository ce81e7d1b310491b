// Package copypaste is the CopyPaste plugin: two buttons, their keys, and the services
// /gui/copy and /gui/paste.
package copypaste

import (
	"errors"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/entities"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
	"github.com/pergola-sim/pergola/widgets"
	"github.com/pergola-sim/pergola/widgets/icon"
)

// Register offers the plugin.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{
		Filename: "CopyPaste", Title: "Copy and paste", Summary: "Copy what is selected, and place it again", Group: plugin.EditGroup,
		Size: fyne.NewSize(160, 90), Load: load,
	})
}

type clipboard struct {
	host plugin.Host
	// names outlast ids, which change when a deletion is undone.
	names                   []string
	pasting                 bool
	copyButton, pasteButton *widgets.Button
}

func load(host plugin.Host, _ *xmlfile.Reader) (fyne.CanvasObject, error) {
	c := &clipboard{host: host}
	copyKey, pasteKey := plugin.Ctrl(fyne.KeyC), plugin.Ctrl(fyne.KeyV)
	c.copyButton = widgets.NewButton(icon.Copy, "Copy ("+copyKey.String()+")", func() { c.copy("") })
	c.pasteButton = widgets.NewButton(icon.Paste, "Paste ("+pasteKey.String()+")", func() { c.paste() })
	c.addCommand("Copy", copyKey, c.copyButton)
	c.addCommand("Paste", pasteKey, c.pasteButton)
	plugin.On(host, func(plugin.SelectionChanged) { c.refresh() })
	plugin.On(host, func(event plugin.Spawning) {
		c.pasting = event.Pasting
		c.refresh()
	})
	c.refresh()
	row := container.NewGridWithRows(1, c.copyButton, c.pasteButton)
	return container.New(layout.NewCustomPaddedLayout(4, 4, 4, 4), container.NewVBox(row)), errors.Join(
		transport.Serve(host.Node(), "/gui/copy", func(request *msgs.StringMsg, reply func(*msgs.Boolean)) {
			reply(&msgs.Boolean{Data: c.copy(request.GetData())})
		}),
		transport.Serve(host.Node(), "/gui/paste", func(_ *msgs.Empty, reply func(*msgs.Boolean)) { reply(&msgs.Boolean{Data: c.paste()}) }),
	)
}

func (c *clipboard) addCommand(label string, key plugin.Shortcut, button *widgets.Button) {
	button.IconSize = 24
	c.host.AddCommand(plugin.Command{
		Menu: plugin.EditMenu, Section: "Selection", Label: label, Shortcut: key, Run: button.OnTapped,
		State: func() plugin.CommandState { return plugin.CommandState{Disabled: button.Disabled} },
	})
}

func (c *clipboard) refresh() {
	c.copyButton.Disabled = len(entities.Wholes(c.host.Entities(), c.host.Selection())) == 0
	c.pasteButton.Disabled, c.pasteButton.Active = len(c.names) == 0, c.pasting
	c.copyButton.Refresh()
	c.pasteButton.Refresh()
}

func (c *clipboard) find(name string) ecs.Entity {
	view := c.host.Entities()
	return component.Find(view, component.WorldEntity(view), component.Pose, name)
}

// copy takes the entity of a name, or with none the selection.
func (c *clipboard) copy(name string) bool {
	view, chosen := c.host.Entities(), c.host.Selection()
	if name != "" {
		chosen = []ecs.Entity{c.find(name)}
	}
	if chosen = entities.Wholes(view, chosen); len(chosen) == 0 {
		return c.refuse(problem.Place{}.Errorf("there is nothing to copy by the name %q", name).
			Advise("name or select a model, light or actor that is directly in the world"))
	}
	c.names = nil
	for _, e := range chosen {
		c.names = append(c.names, component.Name.Of(view, e))
	}
	c.refresh()
	return true
}

func (c *clipboard) paste() bool {
	var originals []ecs.Entity
	for _, name := range c.names {
		e := c.find(name)
		if e == ecs.None {
			return c.refuse(problem.Place{}.Errorf("%q cannot be pasted: it is no longer in the world", name).Advise("Undo brings back what you deleted"))
		}
		originals = append(originals, e)
	}
	switch {
	case len(originals) == 0:
		return c.refuse(problem.Place{}.Errorf("there is nothing to paste").Advise("copy something first"))
	case !c.host.Emit(plugin.PasteRequested{Entities: originals}):
		return c.refuse(problem.Place{}.Errorf("nothing can be pasted without the Spawn plugin").Advise("add it from the Plugins menu"))
	}
	return true
}

func (c *clipboard) refuse(why problem.Problem) bool {
	c.host.Report(why)
	return false
}
