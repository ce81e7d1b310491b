package app

import (
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/storage"

	"github.com/pergola-sim/pergola/app/internal/native"
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/problem"
)

// pluginMenu adds a plugin, or removes one that runs and can run only once.
func (s *shell) pluginMenu() []*fyne.MenuItem {
	var items []*fyne.MenuItem
	for _, definition := range s.registry.All() {
		if menus := s.settings.Menus; menus.AllPlugins || slices.Contains(menus.Plugins, definition.Filename) {
			items = append(items, s.pluginItem(definition))
		}
	}
	return items
}

func (s *shell) pluginItem(definition plugin.Definition) *fyne.MenuItem {
	w := s.world
	item := &fyne.MenuItem{Label: definition.Title, Disabled: w == nil}
	item.Checked = w != nil && !definition.Many && w.loader.Has(definition)
	item.Action = func() {
		switch {
		case w != s.world: // Another world came while the menu was open.
		case item.Checked:
			w.loader.Remove(definition)
		default:
			w.loader.Add(definition)
		}
	}
	return item
}

func (s *shell) chooseWorld() {
	if s.window.Canvas().Overlays().Top() != nil {
		return
	}
	chooser := dialog.NewFileOpen(func(file fyne.URIReadCloser, err error) {
		if err != nil {
			s.Report(problem.Place{}.Errorf("the file cannot be opened: %v", err))
		} else if file != nil {
			_ = file.Close() // Nothing was written; the server reads it by its name.
			s.openFile(file.URI().Path())
		}
	}, s.window)
	chooser.SetTitleText("Open a world")
	chooser.SetFilter(storage.NewExtensionFileFilter([]string{".sdf", ".world", ".urdf", ".xacro"}))
	chooser.SetView(dialog.ListView)
	if folder, err := filepath.Abs(s.worldFolder()); err == nil {
		if location, err := storage.ListerForURI(storage.NewFileURI(folder)); err == nil {
			chooser.SetLocation(location)
		}
	}
	chooser.Resize(s.window.Canvas().Size().SubtractWidthHeight(60, 60).Min(fyne.NewSize(820, 560)))
	// Fyne logs an error for each of the usual folders, such as Videos, that the user lacks.
	if logged, ok := native.Quietly(chooser.Show); !ok {
		s.Report(problem.Place{}.Errorf("the file dialog failed: %s", logged))
	}
}

// worldFolder returns the folder of the world's file, or else the working directory.
func (s *shell) worldFolder() string {
	if s.world == nil {
		return "."
	}
	return filepath.Dir(s.world.config.File)
}
