package app

import (
	"unicode"
	"unicode/utf8"

	"fyne.io/fyne/v2"

	"github.com/pergola-sim/pergola/app/plugin"
)

// undoCommands belong to the window, since any plugin may edit. They stay enabled
// while an edit is on its way, as only the server then knows what there is to undo.
func (s *shell) undoCommands() []plugin.Command {
	if s.world == nil || s.world.hub == nil {
		return nil
	}
	hub, undoKey := s.world.hub, plugin.Ctrl(fyne.KeyZ)
	history := hub.History()
	state := func(verb, step string) func() plugin.CommandState {
		if first, size := utf8.DecodeRuneInString(step); step != "" {
			verb += " " + string(unicode.ToLower(first)) + step[size:]
		}
		return func() plugin.CommandState {
			return plugin.CommandState{Label: verb, Disabled: step == "" && !hub.IsEditing()}
		}
	}
	return []plugin.Command{
		{Menu: plugin.EditMenu, Section: "History", Label: "Undo", Shortcut: undoKey, State: state("Undo", history.Undo), Run: hub.Undo},
		{Menu: plugin.EditMenu, Section: "History", Label: "Redo", Shortcut: undoKey.WithShift(), State: state("Redo", history.Redo), Run: hub.Redo},
		{Section: string(plugin.EditMenu), Label: "Redo", Shortcut: plugin.Ctrl(fyne.KeyY), Run: hub.Redo},
		{Menu: plugin.EditMenu, Section: "History", Label: "Redo all", State: only(func() bool { return history.RedoSteps > 0 }), Run: func() {
			for range history.RedoSteps {
				hub.Redo()
			}
		}},
	}
}
