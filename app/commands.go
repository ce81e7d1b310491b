package app

import (
	"slices"

	"fyne.io/fyne/v2"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/assets"
)

// commands returns what the menus and shortcuts offer now. Sections come in the
// order in which they first appear.
func (s *shell) commands() []plugin.Command {
	var ofPlugins []plugin.Command
	if s.world != nil {
		ofPlugins = s.world.hub.Commands()
	}
	return slices.Concat(s.openCommands(), ofPlugins, s.windowCommands())
}

func (s *shell) openCommands() []plugin.Command {
	commands := []plugin.Command{
		{Menu: plugin.FileMenu, Section: "Open", Label: "Open a world…", Shortcut: plugin.Ctrl(fyne.KeyO), Run: s.chooseWorld},
	}
	for _, name := range assets.Worlds() {
		commands = append(commands, plugin.Command{Menu: plugin.FileMenu, Section: "Open", Submenu: "Examples", Label: name, Run: func() { s.openFile(name) }})
	}
	return commands
}

func (s *shell) windowCommands() []plugin.Command {
	return []plugin.Command{
		{Menu: plugin.FileMenu, Section: "Window", Label: "Quit", Shortcut: plugin.Ctrl(fyne.KeyQ), Run: s.askToQuit},
	}
}
