package app

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/pergola-sim/pergola/app/internal/host"
	"github.com/pergola-sim/pergola/app/internal/loader"
	"github.com/pergola-sim/pergola/guiconfig"
	"github.com/pergola-sim/pergola/server/homefile"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/widgets"
)

// saveLayout writes the window as it stands into the gui.config in use.
func (s *shell) saveLayout() {
	if s.world.configFile == "" {
		s.saveLayoutAs()
		return
	}
	s.writeLayout(s.world.configFile)
}

func (s *shell) saveLayoutAs() {
	widgets.AskWhereToSave(s.window, "Save the layout", filepath.Join(s.worldFolder(), "gui.config"), s.writeLayout)
}

// writeLayout edits the file in use, which then leaves the world's own plugins to the world.
// Any other file gets all that is shown, as --gui-config uses a file alone.
func (s *shell) writeLayout(path string) {
	w, settings := s.world, s.presentSettings()
	placed := w.loader.Layout()
	inUse, _ := filepath.Abs(w.configFile)
	inPlace := path == w.configFile || path == inUse
	if s.options.GUIConfig != "" && !slices.ContainsFunc(placed, func(p loader.Placed) bool { return p.IsFrom(w.configFile) }) {
		inPlace = false // The file lists no plugins, and the default ones stand in.
	}
	detail := path + "\nOpen it with --gui-config."
	if inPlace {
		all := len(placed)
		placed = slices.DeleteFunc(placed, func(p loader.Placed) bool { return p.IsFrom(w.guiFile) })
		if detail = path; len(placed) < all {
			detail += "\nThe plugins of the world's <gui> are left out."
		}
	}
	s.writeConfig(w, path, func() ([]byte, error) {
		editor, err := guiconfig.Edit(w.configFile)
		if err != nil && inPlace {
			return nil, err
		} else if err != nil {
			editor, _ = guiconfig.Edit("") // The built-in file is sound.
		}
		if editor.SetWindow(settings); !inPlace {
			editor = editor.Blank()
		}
		for _, p := range placed {
			editor.Replace(p.Listed, p.Now)
		}
		return editor.Bytes(), nil
	}, func() {
		if inPlace {
			w.loader.Saved(placed)
		}
		s.Notify("Layout saved", detail)
	})
}

func (s *shell) presentSettings() guiconfig.Window {
	settings, size, dock := s.settings, s.window.Canvas().Size(), s.chrome.Dock.Sizes()
	settings.Width, settings.Height = int(size.Width+0.5), int(size.Height+0.5)
	settings.SideWidth, settings.BelowHeight = int(dock.SideWidth), int(dock.BelowHeight)
	settings.Style.Theme = s.theme()
	return settings
}

// editConfig changes one setting in the gui.config in use.
func (s *shell) editConfig(change func(*guiconfig.Editor)) {
	w := s.world
	if w == nil || w.configFile == "" {
		return
	}
	s.writeConfig(w, w.configFile, func() ([]byte, error) {
		editor, err := guiconfig.Edit(w.configFile)
		if err != nil {
			return nil, err
		}
		change(editor)
		return editor.Bytes(), nil
	}, func() {})
}

// writeConfig writes in the background. Written is called before the reload that may follow.
func (s *shell) writeConfig(w *world, path string, content func() ([]byte, error), written func()) {
	s.background.Go(s.configWrites.Next(func() {
		s.configAccess.Lock()
		defer s.configAccess.Unlock()
		text, err := content()
		if err == nil {
			err = homefile.Replace(path, text)
		}
		host.Do(w.ctx, func() {
			if err != nil {
				s.Report(problem.Place{}.Errorf("%s was not changed: %v", filepath.Base(path), err))
				return
			}
			w.wroteConfig = true
			written()
		})
	}))
}

func (s *shell) theme() guiconfig.Theme { return cmp.Or(s.chosenTheme, s.settings.Style.Theme) }

// chooseTheme is remembered in the home file. One named by --gui-config may be a project's, and is left alone.
func (s *shell) chooseTheme(theme guiconfig.Theme) {
	s.chosenTheme = theme
	s.setStyle(s.settings.Style)
	if s.options.GUIConfig == "" {
		s.editConfig(func(editor *guiconfig.Editor) { editor.SetTheme(theme) })
	}
}
