package app

import (
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/problems"
	"github.com/pergola-sim/pergola/app/plugins/systems"
	"github.com/pergola-sim/pergola/assets"
	"github.com/pergola-sim/pergola/guiconfig"
)

// commands returns what the menus and shortcuts offer now. Sections come in the
// order in which they first appear.
func (s *shell) commands() []plugin.Command { return s.commandsWith(s.logCommands()) }

// commandsWith lets a caller that shows no menu do without the logs, which are sought on disk.
func (s *shell) commandsWith(logs []plugin.Command) []plugin.Command {
	var ofPlugins []plugin.Command
	if s.world != nil && s.world.hub != nil {
		ofPlugins = s.world.hub.Commands()
	}
	return slices.Concat(s.openCommands(), s.saveCommands(), logs, s.undoCommands(), s.panelCommands(), ofPlugins, s.windowCommands())
}

func (s *shell) openCommands() []plugin.Command {
	commands := []plugin.Command{
		{Menu: plugin.FileMenu, Section: "Open", Label: "Open a world…", Shortcut: plugin.Ctrl(fyne.KeyO), Run: s.chooseWorld},
	}
	for _, name := range assets.Worlds() {
		commands = append(commands, plugin.Command{Menu: plugin.FileMenu, Section: "Open", Submenu: "Examples", Label: name, Run: func() { s.openFile(name) }})
	}
	for _, recent := range s.start.recent {
		commands = append(commands, plugin.Command{
			Menu: plugin.FileMenu, Section: "Open", Submenu: "Recent", Label: filepath.Join(recent.Summary, recent.Name), Run: func() { s.openFile(recent.File) },
		})
	}
	return append(commands,
		plugin.Command{Menu: plugin.FileMenu, Section: "Open", Label: "Start screen", Shortcut: plugin.Ctrl(fyne.KeyO).WithShift(), Run: s.showGallery},
		plugin.Command{Menu: plugin.FileMenu, Section: "Open", Label: "Reload the world", Shortcut: plugin.Shortcut{Key: fyne.KeyF5}, State: only(s.canReload), Run: s.reloadWorld},
	)
}

// panelCommands open the panels that stay out of the default gui.config.
func (s *shell) panelCommands() (commands []plugin.Command) {
	for _, panel := range []struct {
		filename string
		key      fyne.KeyName
	}{{problems.Filename, fyne.Key1}, {systems.Filename, fyne.Key2}, {"Plotting", fyne.Key3}, {"TopicViewer", fyne.Key4}} {
		definition, known := s.registry.Find(panel.filename)
		if !known {
			continue
		}
		commands = append(commands, plugin.Command{
			Menu: plugin.ViewMenu, Section: "Panels", Label: definition.Title, Shortcut: plugin.Ctrl(panel.key), Run: func() { s.togglePanel(panel.filename) },
			State: func() plugin.CommandState {
				return plugin.CommandState{Disabled: s.world == nil, Checked: s.world != nil && s.world.loader.Has(definition)}
			},
		})
	}
	return commands
}

func (s *shell) windowCommands() (commands []plugin.Command) {
	for _, look := range []struct {
		label string
		theme guiconfig.Theme
	}{{"Light", guiconfig.LightTheme}, {"Dark", guiconfig.DarkTheme}, {"As the desktop", guiconfig.SystemTheme}} {
		commands = append(commands, plugin.Command{
			Menu: plugin.ViewMenu, Section: "Window", Submenu: "Theme", Label: look.label, Run: func() { s.chooseTheme(look.theme) },
			State: func() plugin.CommandState { return plugin.CommandState{Checked: s.theme() == look.theme} },
		})
	}
	hasWorld := only(func() bool { return s.world != nil })
	return append(commands, []plugin.Command{
		{Menu: plugin.ViewMenu, Section: "Window", Label: "Save the layout", State: hasWorld, Run: s.saveLayout},
		{Menu: plugin.ViewMenu, Section: "Window", Label: "Save the layout as…", State: hasWorld, Run: s.saveLayoutAs},
		{Menu: plugin.HelpMenu, Label: "Keyboard shortcuts", Shortcut: plugin.Shortcut{Key: fyne.KeyF1}, Run: func() { s.chrome.ToggleShortcuts(s.commands()) }},
		{Menu: plugin.FileMenu, Section: "Window", Label: "Quit", Shortcut: plugin.Ctrl(fyne.KeyQ), Run: s.askToQuit},
	}...)
}

// only is the state of a command that is possible while something holds.
func only(holds func() bool) func() plugin.CommandState {
	return func() plugin.CommandState { return plugin.CommandState{Disabled: !holds()} }
}
