package app

import (
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/storage"

	"github.com/pergola-sim/pergola/app/internal/chrome"
	"github.com/pergola-sim/pergola/app/internal/native"
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/problems"
	"github.com/pergola-sim/pergola/server/problem"
)

// pluginMenu adds a plugin, or removes one that runs and can run only once.
func (s *shell) pluginMenu() (choices []chrome.PluginChoice) {
	w := s.world
	found := s.registry.Found()
	for i := range found {
		found[i].Group = "Your plugins"
	}
	for _, definition := range append(s.registry.All(), found...) {
		if w == nil || !s.offers(definition) {
			continue
		}
		ticked := !definition.Many && w.loader.Has(definition)
		choices = append(choices, chrome.PluginChoice{Definition: definition, Ticked: ticked, Choose: func() {
			switch s.start.Hide(); {
			case w != s.world: // Another world came while the menu was open.
			case ticked:
				w.loader.Remove(definition)
			default:
				w.loader.Add(definition)
			}
		}})
	}
	return choices
}

func (s *shell) offers(definition plugin.Definition) bool {
	return s.settings.Menus.AllPlugins || slices.Contains(s.settings.Menus.Plugins, definition.Filename)
}

// ShowPlugin implements host.Shell.
func (s *shell) ShowPlugin(filename string) {
	s.world.loader.Show(plugin.Definition{Filename: filename})
}

// togglePanel shows one of the built-in panels, or closes it if it is shown.
func (s *shell) togglePanel(filename string) {
	s.start.Hide()
	if definition, known := s.registry.Find(filename); known && s.world != nil && s.world.loader.Show(definition) {
		s.world.loader.Remove(definition)
	}
}

// toggleProblems falls back on the sheet, since plugins run only beside a world.
func (s *shell) toggleProblems() {
	if s.world != nil {
		s.togglePanel(problems.Filename)
	} else if !s.chrome.Sheet.Visible() {
		s.chrome.Sheet.Show("Problems", s.Reported())
	}
}

// AdditionsChanged implements host.Shell.
func (s *shell) AdditionsChanged() {
	if s.world != nil && s.world.hub != nil {
		s.chrome.Status.SetItems(s.world.hub.StatusItems())
	}
	s.chrome.HideEmptyMenus(s.commandsWith(nil))
}

func (s *shell) chooseWorld() {
	s.chooseFile("Open a world", s.worldFolder(), ".sdf", ".world", ".urdf", ".xacro")
}

func (s *shell) chooseFile(title, folder string, extensions ...string) {
	if s.window.Canvas().Overlays().Top() != nil {
		return
	}
	chooser := dialog.NewFileOpen(func(file fyne.URIReadCloser, err error) {
		if s.chooser = nil; err != nil {
			s.Report(problem.Place{}.Errorf("the file cannot be opened: %v", err))
		} else if file != nil {
			_ = file.Close() // Nothing was written; the server reads it by its name.
			s.openFile(file.URI().Path())
		}
	}, s.window)
	chooser.SetTitleText(title)
	chooser.SetFilter(storage.NewExtensionFileFilter(extensions))
	chooser.SetView(dialog.ListView)
	if folder, err := filepath.Abs(folder); err == nil {
		if location, err := storage.ListerForURI(storage.NewFileURI(folder)); err == nil {
			chooser.SetLocation(location)
		}
	}
	chooser.Resize(s.window.Canvas().Size().SubtractWidthHeight(60, 60).Min(fyne.NewSize(820, 560)))
	// Fyne logs an error for each of the usual folders, such as Videos, that the user lacks.
	if logged, ok := native.Quietly(chooser.Show); ok {
		s.chooser = chooser
	} else {
		s.Report(problem.Place{}.Errorf("the file dialog failed: %s", logged))
	}
}

// worldFolder returns the folder of the world's file, or else the working directory.
func (s *shell) worldFolder() string {
	switch {
	case s.world == nil:
		return "."
	case s.world.restored != nil: // Its own folder goes with the window.
		return filepath.Dir(s.world.origin())
	}
	return filepath.Dir(s.world.config.File)
}
