package guiconfig

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

const defaultPlugins = "MinimalScene EntityContextMenuPlugin GzSceneManager InteractiveViewControl CameraTracking " +
	"MarkerManager SelectEntities Spawn VisualizationCapabilities WorldControl WorldStats Shapes Lights " +
	"TransformControl Screenshot CopyPaste ComponentInspector EntityTree"

// user is a home folder and an environment.
type user struct {
	Source
	t   *testing.T
	env map[string]string
}

func newUser(t *testing.T) *user {
	t.Helper()
	home := t.TempDir()
	u := &user{t: t, env: map[string]string{"HOME": home, "USERPROFILE": home}}
	u.Getenv = func(name string) string { return u.env[name] }
	return u
}

const homeFile = ".gz/sim/9/gui.config"

func (u *user) path(name string) string { return filepath.Join(u.env["HOME"], name) }

func (u *user) write(name, content string) string {
	u.t.Helper()
	if err := os.MkdirAll(filepath.Dir(u.path(name)), 0o755); err != nil {
		u.t.Fatal(err)
	}
	if err := os.WriteFile(u.path(name), []byte(content), 0o644); err != nil {
		u.t.Fatal(err)
	}
	return u.path(name)
}

// open gives the user a world whose <gui> holds content.
func (u *user) open(content string, includeDefaults bool) {
	u.t.Helper()
	document, err := xmlfile.Parse([]byte("<gui>"+content+"</gui>"), "world.sdf")
	if err != nil {
		u.t.Fatal(err)
	}
	u.World = &sdf.World{GUI: document.Roots()[0], Policies: sdf.Policies{IncludeGUIDefaultPlugins: includeDefaults}}
}

// load expects one warning or error for each of want, which is a part of its text.
func (u *user) load(want ...string) *Config {
	u.t.Helper()
	config, problems := Load(u.Source)
	wantProblems(u.t, problems, want...)
	return config
}

// parse loads content as the file of --gui-config.
func parse(t *testing.T, content string, want ...string) *Config {
	t.Helper()
	u := newUser(t)
	u.File = u.write("my.config", content)
	return u.load(want...)
}

func wantProblems(t *testing.T, problems problem.List, want ...string) {
	t.Helper()
	var got problem.List
	for _, p := range problems {
		if p.Severity >= problem.Warning {
			got.Add(p)
		}
	}
	if len(got) != len(want) {
		t.Fatalf("problems:\n%v\nwant %q", got, want)
	}
	for i, part := range want {
		if !strings.Contains(got[i].Error(), part) {
			t.Errorf("problem %q does not say %q", got[i], part)
		}
	}
}

// list spells plugins as "Filename" or, with names, "Filename:name".
func list(plugins []*Plugin, withNames bool) string {
	words := make([]string, len(plugins))
	for i, p := range plugins {
		words[i] = p.Filename
		if withNames && p.Name != "" {
			words[i] += ":" + p.Name
		}
	}
	return strings.Join(words, " ")
}

func wantPlugins(t *testing.T, config *Config, want string) {
	t.Helper()
	if got := list(config.Plugins, strings.Contains(want, ":")); got != want {
		t.Errorf("plugins = %s, want %s", got, want)
	}
}
