package app

import (
	"cmp"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/widget"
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
	question := dialog.NewCustomWithoutButtons("Quit "+appName+"?", widget.NewLabel(cmp.Or(exit.Prompt, prompt)), s.window)
	question.SetOnClosed(func() { s.askingToGo = false })
	buttons := []fyne.CanvasObject{widget.NewButton("Cancel", question.Hide)}
	if exit.ShowShutdown {
		buttons = append(buttons, widget.NewButton(cmp.Or(exit.ShutdownText, "Stop the server too"), func() { s.leave(true) }))
	}
	if exit.ShowClose || !exit.ShowShutdown {
		buttons = append(buttons, &widget.Button{Text: cmp.Or(exit.CloseText, closeText), Importance: widget.HighImportance, OnTapped: func() { s.leave(false) }})
	}
	question.SetButtons(buttons)
	question.Show()
}

func (s *shell) followsServer() bool { return s.world != nil && s.world.remote && s.opening == nil }

func (s *shell) leave(stopServer bool) {
	if stopServer && s.followsServer() {
		s.world.stopService = s.settings.Exit.ServerControlService
	}
	s.quit()
}
