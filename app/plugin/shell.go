package plugin

import (
	"strings"

	"fyne.io/fyne/v2"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Shell is the part of a [Host] that reaches the window's menus, keys and status bar.
type Shell interface {
	// AddCommand adds a menu item, a shortcut, or both.
	AddCommand(Command)
	// OnKeyUp has released called when a key goes up, or the window loses the
	// keyboard while it is down. It is not called for keys that were typed as text.
	OnKeyUp(key fyne.KeyName, released func())
	// Problems returns what has been reported and not mended, the gravest first.
	// See [ProblemsChanged].
	Problems() problem.List
	// Forget takes problems off that list.
	Forget(mended problem.List)
	// Systems returns the systems that run, in load order, and the server.config in use,
	// which is empty if there is none. See [SystemsChanged].
	Systems() (running []System, configFile string)

	// AddStatus puts something small in the status bar.
	AddStatus(item fyne.CanvasObject)
	// ShowPlugin loads another plugin unless one of that filename runs, and opens its card.
	ShowPlugin(filename string)
	// KeepParameters has write called as the layout is saved, to bring the plugin's <plugin> up to date.
	KeepParameters(write func(element *xmlfile.Draft))
}

// System describes a system of the server.
type System struct {
	// Title is a short name for people, such as "Physics".
	Title, Filename string
	// Entity is the scoped name of what it is attached to, or empty for the world.
	Entity string
	// Place is the <plugin> that asked for it. It is unknown for a server in another process.
	Place problem.Place
}

// Menu names one of the window's menus.
type Menu string

// The menus, from left to right. One that has no items is not shown.
const (
	FileMenu Menu = "File"
	EditMenu Menu = "Edit"
	ViewMenu Menu = "View"
	HelpMenu Menu = "Help"
)

// Command is something that the user can ask for.
type Command struct {
	// Menu is empty for a command that has only a shortcut.
	Menu Menu
	// Section keeps items together, with a line between sections. It defaults to the plugin's title.
	Section string
	// Submenu, if it is given, is the label of the item under which this one is found.
	Submenu string
	// Label also names the command in the list of shortcuts.
	Label    string
	Shortcut Shortcut
	// State, which may be nil, is asked as the menu opens and as the shortcut is pressed.
	State func() CommandState
	// Run is nil to list a shortcut that the plugin handles by [Host.OnKey].
	Run func()
}

// CommandState is how a command stands at the moment.
type CommandState struct {
	// Label, unless it is empty, replaces the command's in the menu: "Undo move".
	Label             string
	Disabled, Checked bool
}

// Now returns the command's state, with its label filled in.
func (c Command) Now() (state CommandState) {
	if c.State != nil {
		state = c.State()
	}
	if state.Label == "" {
		state.Label = c.Label
	}
	return state
}

// Shortcut is a key and what is held with it. The zero value is no shortcut.
//
// None acts while a menu or dialog is open. A text field with the focus keeps the
// plain keys, and Ctrl with A, C, V, X, Y and Z.
type Shortcut struct {
	Key      fyne.KeyName
	Modifier fyne.KeyModifier
}

// Ctrl returns the usual shortcut of a key: with Ctrl, or on macOS with Command.
func Ctrl(key fyne.KeyName) Shortcut { return Shortcut{key, fyne.KeyModifierShortcutDefault} }

// WithShift returns the shortcut with Shift held as well.
func (s Shortcut) WithShift() Shortcut { return Shortcut{s.Key, s.Modifier | fyne.KeyModifierShift} }

// String spells the shortcut as a tooltip would: "Ctrl+Shift+Z".
func (s Shortcut) String() string {
	var parts []string
	for _, held := range []struct {
		modifier fyne.KeyModifier
		name     string
	}{{fyne.KeyModifierControl, "Ctrl"}, {fyne.KeyModifierSuper, "Cmd"}, {fyne.KeyModifierAlt, "Alt"}, {fyne.KeyModifierShift, "Shift"}} {
		if s.Modifier&held.modifier != 0 {
			parts = append(parts, held.name)
		}
	}
	key := string(s.Key)
	if s.Key == fyne.KeyEscape {
		key = "Esc"
	}
	return strings.Join(append(parts, key), "+")
}

// Group is a heading of the Plugins menu.
type Group string

// The groups, in the menu's order. Any other name makes a group of its own after these.
const (
	InspectGroup Group = "Inspect"
	EditGroup    Group = "Build and edit"
	ViewGroup    Group = "View and capture"
	RunGroup     Group = "Run and control"
	// BehindGroup is for plugins that have no card and that others rely on.
	BehindGroup Group = "Behind the scenes"
)

// ProblemsChanged says that [Shell.Problems] has gained or lost some.
type ProblemsChanged struct{}

// GUIEvent implements Event.
func (ProblemsChanged) GUIEvent() {}
