package guiconfig

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/pergola-sim/pergola/assets"
	"github.com/pergola-sim/pergola/server/homefile"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

const resourceVariable = "GZ_GUI_RESOURCE_PATH"

// Source says where a configuration comes from.
type Source struct {
	// File is the argument of --gui-config, or empty.
	File string
	// World is nil until one has loaded.
	World *sdf.World
	// Playback puts playback_gui.config in the place of gui.config.
	Playback bool
	// Getenv reads the environment. Nil means os.Getenv.
	Getenv func(string) string
}

// homeFile returns the home file's name, and what it holds at first.
func (s Source) homeFile() (name string, standard []byte) {
	if s.Playback {
		return "playback_gui.config", assets.PlaybackGUIConfig()
	}
	return "gui.config", assets.GUIConfig()
}

// Load returns the configuration to start with. File is used alone. Without it,
// the world's plugins are merged into those of ~/.gz/sim/9/gui.config, which is
// created if it is missing.
//
// There is always a configuration, so that a window can show the problems: a
// file that cannot be used gives way to the next, and last to the built-in one.
func Load(source Source) (*Config, problem.List) {
	l := lookup{Source: source, createHome: true}
	return l.run(), l.problems
}

// Reload is Load for when one of a configuration's Files has changed. It creates
// nothing, and returns nil if a file is missing, empty or has an error.
func Reload(source Source) (*Config, problem.List) {
	l := lookup{Source: source}
	if config := l.run(); !l.faulty {
		return config, l.problems
	}
	return nil, l.problems
}

// lookup is one pass through the rules.
type lookup struct {
	Source
	createHome bool

	files    []string
	problems problem.List
	// faulty is set by an error in a file. One in the world is not counted, as saving a file cannot mend it.
	faulty bool
}

func (l *lookup) run() *Config {
	if l.Getenv == nil {
		l.Getenv = os.Getenv
	}
	if l.File != "" {
		if chosen := l.read(l.findFile()); chosen != nil {
			if len(chosen.plugins) == 0 {
				l.problems.Add(problem.Place{File: l.files[0]}.Warningf("the file lists no plugins, so the default ones are loaded"))
				chosen.plugins = l.home().plugins
			}
			return &Config{Window: chosen.window, Plugins: chosen.plugins, QuickStart: chosen.quickStart, Files: l.files}
		}
	}
	home := l.home()
	plugins := l.withWorld(home.plugins)
	if len(plugins) == 0 {
		l.problems.Add(problem.Place{File: l.files[len(l.files)-1]}.Warningf("the file lists no plugins, so the window is empty").
			Advise("add some from the menu, or delete the file to get the default one back"))
	}
	return &Config{Window: home.window, Plugins: plugins, QuickStart: home.quickStart, Files: l.files}
}

// findFile returns File as given, unless it is found only under GZ_GUI_RESOURCE_PATH.
func (l *lookup) findFile() string {
	candidates := []string{l.File}
	if !filepath.IsAbs(l.File) {
		for _, folder := range filepath.SplitList(l.Getenv(resourceVariable)) {
			candidates = append(candidates, filepath.Join(folder, l.File))
		}
	}
	found := slices.IndexFunc(candidates, func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && !info.IsDir()
	})
	return candidates[max(0, found)]
}

func (l *lookup) read(path string) *file {
	l.files = append(l.files, path)
	f, problems := readFile(path)
	l.problems.Add(problems...)
	l.faulty = l.faulty || problems.Has(problem.Error)
	return f
}

// home returns the home file, or the built-in one in its place.
func (l *lookup) home() *file {
	name, standard := l.homeFile()
	path, err := homefile.Path(l.Getenv, name)
	if err != nil {
		return l.builtIn(err)
	}
	if l.createHome {
		if err := homefile.Ensure(path, standard); err != nil {
			l.files = append(l.files, path)
			return l.builtIn(err)
		}
	}
	if f := l.read(path); f != nil {
		return f
	}
	return l.builtIn(nil)
}

// builtIn returns the default file. Cause is why, unless that is reported already.
func (l *lookup) builtIn(cause error) *file {
	name, standard := l.homeFile()
	builtInName := "built-in " + name
	if cause != nil {
		l.problems.Add(problem.Place{}.Warningf("%v", cause).Advise("the %s is used", builtInName))
	}
	document, err := xmlfile.Parse(standard, builtInName)
	if err != nil {
		panic(err) // The file is part of the program.
	}
	f, _ := readDocument(document)
	return f
}

// withWorld applies the world's <gui> and its policy to the default plugins.
func (l *lookup) withWorld(defaults []*Plugin) []*Plugin {
	if l.World == nil {
		return defaults
	}
	if camera := l.World.GUI.Child("camera"); camera != nil {
		l.problems.Add(camera.Place().Warningf("<camera> in <gui> is ignored").
			Advise("give the %s plugin a <camera_pose>", scenePlugin))
	}
	plugins, problems := readPlugins(l.World.GUI.Children("plugin"))
	l.problems.Add(problems...)
	if len(plugins) > 0 && !l.World.Policies.IncludeGUIDefaultPlugins {
		return plugins
	}
	return merge(defaults, plugins)
}
