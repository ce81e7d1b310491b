package chrome

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/pergola-sim/pergola/app/plugin"
)

var menus = []plugin.Menu{plugin.FileMenu, plugin.EditMenu, plugin.ViewMenu, plugin.HelpMenu}

// MenuItems returns one menu's share of some commands, section by section.
func MenuItems(menu plugin.Menu, commands []plugin.Command) (items []*fyne.MenuItem) {
	commands = slices.DeleteFunc(slices.Clone(commands), func(c plugin.Command) bool { return c.Menu != menu || c.Run == nil })
	for _, section := range sections(commands) {
		if len(items) > 0 {
			items = append(items, fyne.NewMenuItemSeparator())
		}
		for _, command := range commands {
			if command.Section == section {
				items = place(items, command)
			}
		}
	}
	return items
}

func sections(commands []plugin.Command) []string {
	names := make([]string, len(commands))
	for i, command := range commands {
		names[i] = command.Section
	}
	return distinct(names)
}

// place adds a command to a menu, or to its submenu there.
func place(items []*fyne.MenuItem, command plugin.Command) []*fyne.MenuItem {
	state := command.Now()
	item := &fyne.MenuItem{Label: state.Label, Disabled: state.Disabled, Checked: state.Checked, Action: command.Run}
	if shortcut := command.Shortcut; shortcut.Key != "" {
		item.Shortcut = &desktop.CustomShortcut{KeyName: shortcut.Key, Modifier: shortcut.Modifier}
	}
	if command.Submenu == "" {
		return append(items, item)
	}
	for _, parent := range items {
		if parent.ChildMenu != nil && parent.Label == command.Submenu {
			parent.ChildMenu.Items = append(parent.ChildMenu.Items, item)
			return items
		}
	}
	return append(items, &fyne.MenuItem{Label: command.Submenu, ChildMenu: fyne.NewMenu("", item)})
}
