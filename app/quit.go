package app

import (
	"cmp"

	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/widgets"
)

// askToQuit follows <dialog_on_exit>. A server in this process always ends with
// the window; one in another process only if that is asked for.
func (s *shell) askToQuit() { s.unlessUnsaved(s.confirmQuit) }

func (s *shell) confirmQuit() {
	exit := s.settings.Exit
	if !exit.Ask {
		s.leave(exit.ShutdownServer)
		return
	}
	if s.askingToGo {
		return
	}
	s.askingToGo = true
	prompt, closeText := "The simulation will end.", "Quit"
	if s.followsServer() {
		prompt, closeText = "The server runs in another process, and goes on without this window.", "Close the window"
	}
	buttons := []*widget.Button{widget.NewButton("Cancel", nil)}
	if exit.ShowShutdown {
		buttons = append(buttons, widget.NewButton(cmp.Or(exit.ShutdownText, "Stop the server too"), func() { s.leave(true) }))
	}
	if exit.ShowClose || !exit.ShowShutdown {
		buttons = append(buttons, &widget.Button{Text: cmp.Or(exit.CloseText, closeText), Importance: widget.HighImportance, OnTapped: func() { s.leave(false) }})
	}
	question := widgets.NewDialog(s.window.Canvas(), "Quit "+appName+"?", widgets.NewText(cmp.Or(exit.Prompt, prompt)), buttons...)
	question.OnClosed = func() { s.askingToGo = false }
	question.Open()
}

func (s *shell) followsServer() bool { return s.world != nil && s.world.remote && s.opening == nil }

func (s *shell) leave(stopServer bool) {
	if stopServer && s.followsServer() {
		s.world.stopService = s.settings.Exit.ServerControlService
	}
	s.dropBackup()
	s.quit()
}
