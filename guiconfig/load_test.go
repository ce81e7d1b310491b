package guiconfig

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/pergola-sim/pergola/assets"
)

const smallHome = `<window><width>640</width></window>
<plugin filename="A" name="home"/><plugin filename="B" name="home"/><plugin filename="C" name="home"/>`

func TestTheHomeFileIsMadeOnceAndAgainIfDeleted(t *testing.T) {
	u := newUser(t)
	for range 2 {
		config := u.load()
		wantPlugins(t, config, defaultPlugins)
		if written, _ := os.ReadFile(u.path(homeFile)); !bytes.Equal(written, assets.GUIConfig()) {
			t.Error("the home file is not the default one")
		}
		if !slices.Equal(config.Files, []string{u.path(homeFile)}) {
			t.Errorf("Files = %v, want the home file", config.Files)
		}
		u.write(homeFile, smallHome)
		wantPlugins(t, u.load(), "A B C")
		if err := os.Remove(u.path(homeFile)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAHomeThatCannotBeWrittenGivesTheBuiltInFile(t *testing.T) {
	t.Run("read-only", func(t *testing.T) {
		u := newUser(t)
		if os.Geteuid() == 0 {
			u.env["HOME"] = "/proc" // Permissions do not hold root back, but nobody can make a folder here.
		} else if err := os.Chmod(u.env["HOME"], 0o555); err != nil {
			t.Fatal(err)
		}
		wantPlugins(t, u.load("warning: cannot create "+u.path(homeFile)), defaultPlugins)
	})
	t.Run("unset", func(t *testing.T) {
		u := newUser(t)
		clear(u.env)
		wantPlugins(t, u.load("is not set"), defaultPlugins)
	})
}

func TestABrokenHomeFileIsReportedKeptAndWatched(t *testing.T) {
	u := newUser(t)
	const broken = "<window>\n<width>5</height>\n</window>"
	path := u.write(homeFile, broken)
	config := u.load("gui.config:2: error")
	wantPlugins(t, config, defaultPlugins)
	if kept, _ := os.ReadFile(path); string(kept) != broken || !slices.Contains(config.Files, path) {
		t.Errorf("the file holds %q and Files = %v", kept, config.Files)
	}
}

func TestAChosenFileIsUsedAlone(t *testing.T) {
	u := newUser(t)
	u.write(homeFile, smallHome)
	u.open(`<plugin filename="W"/>`, true)
	u.File = u.write("my.config", `<plugin filename="Mine"/>`)
	config := u.load()
	wantPlugins(t, config, "Mine")
	if config.Window.Width != defaultWidth || !slices.Equal(config.Files, []string{u.File}) {
		t.Errorf("width = %d, Files = %v; want nothing of the home file", config.Window.Width, config.Files)
	}
}

func TestAChosenFileIsSoughtAsGivenThenOnTheResourcePath(t *testing.T) {
	u := newUser(t)
	u.write("second/my.config", `<plugin filename="Second"/>`)
	u.write("third/my.config", `<plugin filename="Third"/>`)
	separator := string(filepath.ListSeparator)
	u.env[resourceVariable] = u.path("first") + separator + u.path("second") + separator + u.path("third")
	u.File = "my.config"
	t.Chdir(u.path("."))
	wantPlugins(t, u.load(), "Second")
	u.write("my.config", `<plugin filename="Here"/>`)
	wantPlugins(t, u.load(), "Here")
}

func TestAChosenFileThatGivesNoPluginsFallsBack(t *testing.T) {
	u := newUser(t)
	home := u.write(homeFile, smallHome)
	u.File = u.path("my.config")
	config := u.load("my.config: error")
	wantPlugins(t, config, "A B C")
	if !slices.Equal(config.Files, []string{u.File, home}) {
		t.Errorf("Files = %v, want both", config.Files)
	}

	u.write("my.config", `<window><width>333</width></window>`)
	config = u.load("lists no plugins")
	wantPlugins(t, config, "A B C")
	if config.Window.Width != 333 {
		t.Errorf("width = %d, want the chosen file's", config.Window.Width)
	}
}

func TestTheWorldsPluginsAndItsPolicy(t *testing.T) {
	for _, c := range []struct {
		name, gui       string
		includeDefaults bool
		want            string
	}{
		{"replace in place and append", `<plugin filename="D" name="w"/><plugin filename="B" name="w"/>`, true, "A:home B:w C:home D:w"},
		{"another spelling", `<plugin filename="libA.so" name="w"/>`, true, "A:w B:home C:home"},
		{"repeats all load", `<plugin filename="B" name="1"/><plugin filename="B" name="2"/>`, true, "A:home B:1 C:home B:2"},
		{"without defaults", `<plugin filename="B" name="w"/>`, false, "B:w"},
		{"nothing loaded", ``, false, "A:home B:home C:home"},
	} {
		t.Run(c.name, func(t *testing.T) {
			u := newUser(t)
			u.write(homeFile, smallHome)
			u.open(c.gui, c.includeDefaults)
			config := u.load()
			wantPlugins(t, config, c.want)
			if config.Window.Width != 640 {
				t.Errorf("width = %d, want the home file's", config.Window.Width)
			}
		})
	}
}

func TestAWorldsPluginReplacesTheDefaultWhole(t *testing.T) {
	u := newUser(t)
	u.open(`<plugin filename="MinimalScene"/>`, true)
	if scene := u.load().Plugins[0]; len(scene.parameters()) > 0 || scene.Card.Title != "" {
		t.Errorf("parts of the default remain in %+v", scene)
	}
}

func TestGzScene3DBecomesMinimalSceneAndItsHelpers(t *testing.T) {
	const gui = `<plugin filename="GzScene3D"><ignition-gui><title>Old</title></ignition-gui><engine>ogre</engine></plugin>
		<plugin filename="Spawn"/>`
	u := newUser(t)
	u.open(gui, true)
	wantPlugins(t, u.load("world.sdf:1: warning: GzScene3D"), defaultPlugins)

	u.open(gui, false)
	config := u.load("GzScene3D")
	wantPlugins(t, config, "MinimalScene Spawn EntityContextMenuPlugin GzSceneManager InteractiveViewControl "+
		"CameraTracking MarkerManager SelectEntities VisualizationCapabilities")
	scene, helper := config.Plugins[0], config.Plugins[2]
	if scene.Card.Title != "Old" || len(scene.parameters()) != 1 || !helper.Card.Floating || helper.Card.ShowTitleBar {
		t.Errorf("scene = %+v, helper = %+v", scene, helper)
	}
}

func TestReloadRefusesABadSave(t *testing.T) {
	for name, content := range map[string]string{
		"empty": "", "truncated": smallHome[:50], "only a comment": "<!-- -->", "wrapped": "<gui>" + smallHome + "</gui>",
		"bad number": "<window><width>wide</width></window>", "no filename": `<plugin name="A"/>`,
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.write(homeFile, content)
			config, problems := Reload(u.Source)
			wantProblems(t, problems[:1], u.path(homeFile))
			if config != nil {
				t.Errorf("Reload gave %s", list(config.Plugins, false))
			}
		})
	}
}

func TestReloadDoesNotBringBackADeletedFile(t *testing.T) {
	u := newUser(t)
	config, problems := Reload(u.Source)
	wantProblems(t, problems, "gui.config: error")
	if _, err := os.Stat(u.path(homeFile)); config != nil || err == nil {
		t.Errorf("Reload gave %v, and the file's state is %v", config, err)
	}
}

func TestReloadIsNotHeldUpByTheWorldsFaults(t *testing.T) {
	u := newUser(t)
	u.write(homeFile, smallHome)
	u.open(`<camera/><plugin name="no filename"/><plugin filename="D"/>`, true)
	config, problems := Reload(u.Source)
	wantProblems(t, problems, "<camera_pose>", "no filename")
	if config == nil {
		t.Fatal("a sound file was refused")
	}
	wantPlugins(t, config, "A B C D")
}

func TestGazebosStockFileMeansWhatOursDoes(t *testing.T) {
	prefix := os.Getenv("GAZEBO_PREFIX")
	if prefix == "" {
		t.Skip("GAZEBO_PREFIX is not set")
	}
	u := newUser(t)
	ours := u.load()
	u.File = filepath.Join(prefix, "share", "gz", "gz-sim9", "gui", "gui.config")
	theirs := u.load()
	wantPlugins(t, theirs, defaultPlugins)
	if w := theirs.Window; w.Width != 1000 || w.Height != 845 || !w.Exit.Ask || w.Style.Primary != rgb(0xff, 0x57, 0x22) {
		t.Errorf("window = %+v", w)
	}
	for i, p := range theirs.Plugins {
		a, b := p.Card, ours.Plugins[i].Card
		if a.Floating != b.Floating || a.X != b.X || a.Y != b.Y || a.Width != b.Width || a.Height != b.Height ||
			!slices.Equal(a.Anchors.Lines, b.Anchors.Lines) {
			t.Errorf("%s: Gazebo's card is %+v, ours %+v", p.Filename, a, b)
		}
	}
}
