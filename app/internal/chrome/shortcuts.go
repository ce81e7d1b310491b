package chrome

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/widgets"
)

const shortcutsTitle = "Keyboard shortcuts"

// gesture is a row of the list: what happens, and what to press for it.
type gesture struct{ label, keys string }

// topic is a heading of the list and its rows.
type topic struct {
	heading  string
	gestures []gesture
}

// mouse comes first, since it is what a newcomer looks for.
var mouse = topic{"Mouse", []gesture{
	{"Pan", "Drag"}, {"Orbit", "Middle drag, Shift+drag"}, {"Zoom", "Wheel, right drag"},
	{"Select; select more", "Click; Ctrl+click"}, {"An entity's menu", "Right click"},
}}

// topics groups the shortcuts by their menus, or else their sections. Keys that do the same share a row.
func topics(commands []plugin.Command) []topic {
	commands = slices.DeleteFunc(slices.Clone(commands), func(c plugin.Command) bool { return c.Shortcut.Key == "" })
	for i, command := range commands {
		commands[i].Section = cmp.Or(string(command.Menu), command.Section)
	}
	slices.SortStableFunc(commands, func(a, b plugin.Command) int { return menuRank(a.Menu) - menuRank(b.Menu) })
	all := []topic{mouse}
	for _, section := range sections(commands) {
		var rows []gesture
		for _, command := range commands {
			label := strings.TrimSuffix(command.Label, "…")
			switch at := slices.IndexFunc(rows, func(g gesture) bool { return g.label == label }); {
			case command.Section != section:
			case at >= 0:
				rows[at].keys += ", " + command.Shortcut.String()
			default:
				rows = append(rows, gesture{label, command.Shortcut.String()})
			}
		}
		all = append(all, topic{section, rows})
	}
	return all
}

// ToggleShortcuts lists the uses of the mouse and the shortcuts of some commands, in two columns.
func (c *Chrome) ToggleShortcuts(commands []plugin.Command) {
	if c.Sheet.Visible() && c.Sheet.title == shortcutsTitle {
		c.Sheet.Hide()
		return
	}
	all, left := topics(commands), 0
	for _, t := range all {
		left += 1 + len(t.gestures)
	}
	tight := layout.NewCustomPaddedVBoxLayout(3)
	first, second := container.New(tight), container.New(tight)
	for _, t := range all {
		column, rows := first, 1+len(t.gestures)
		if len(second.Objects) > 0 || len(first.Objects)+rows > left {
			column = second
		}
		left -= rows
		heading := widgets.NewText(t.heading)
		heading.Bold = true
		column.Add(container.New(layout.NewCustomPaddedLayout(10, 0, 0, 0), heading))
		for _, g := range t.gestures {
			column.Add(shortcutRow(g))
		}
	}
	c.Sheet.show(shortcutsTitle, []fyne.CanvasObject{container.NewGridWithColumns(2, first, second)}, nil)
}

func menuRank(menu plugin.Menu) int {
	if at := slices.Index(menus, menu); at >= 0 {
		return at
	}
	return len(menus)
}

func shortcutRow(g gesture) fyne.CanvasObject {
	label, keys := widgets.NewText(g.label), widgets.NewText(g.keys)
	label.Shrinks, keys.SizeName = true, theme.SizeNameCaptionText
	keyCap := widgets.NewBar(theme.ColorNameInputBackground, container.New(layout.NewCustomPaddedLayout(2, 2, 7, 7), keys))
	return container.New(layout.NewCustomPaddedLayout(0, 0, 0, 24), container.NewBorder(nil, nil, nil, keyCap, label))
}
