package server_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/pergola-sim/pergola/assets"
	"github.com/pergola-sim/pergola/server"
)

var defaultSystems = []string{"Physics", "UserCommands", "SceneBroadcaster"}

func TestHomeConfigIsMadeOnceAndAgainIfDeleted(t *testing.T) {
	h := newHome(t)
	expectFile := func(want string) {
		t.Helper()
		if got, err := os.ReadFile(h.configPath()); string(got) != want {
			t.Errorf("the home file holds %q (%v), want %q", got, err, want)
		}
	}
	h.start("").Expect()
	h.expectLoaded(defaultSystems...)
	expectFile(string(assets.ServerConfig()))

	edited := configText(worldEntry("probe", ""))
	h.save(h.configPath(), edited)
	h.start("").Expect()
	h.expectLoaded("Probe")
	expectFile(edited)

	must(t, os.Remove(h.configPath()))
	h.start("").Expect()
	h.expectLoaded(defaultSystems...)
	expectFile(string(assets.ServerConfig()))
}

func TestVariableReplacesTheHomeFile(t *testing.T) {
	h := newHome(t)
	path := h.useVariable()
	h.save(path, configText(worldEntry("probe", "")))
	h.start("").Expect()
	h.expectLoaded("Probe")
	if h.latest.ConfigFile != path {
		t.Errorf("the file in use is %s, want %s", h.latest.ConfigFile, path)
	}
	if _, err := os.Stat(h.configPath()); err == nil {
		t.Error("the home file was made although it is not needed")
	}
}

func TestUnusableVariableFallsBackToTheHomeFile(t *testing.T) {
	for name, c := range map[string]struct{ content, warning string }{
		"missing":    {"", "other.config: warning"},
		"invalid":    {"<server_config>\n<plugins>\n</server_config>", "other.config:3: warning"},
		"no plugins": {configText(), "lists no plugin"},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			if path := h.useVariable(); c.content != "" {
				h.save(path, c.content)
			}
			h.start("").Expect(c.warning)
			h.expectLoaded(defaultSystems...)
		})
	}
}

func TestBrokenHomeFileLoadsNothingAndIsKept(t *testing.T) {
	h := newHome(t)
	h.save(h.configPath(), "<server_config>\n<plugins <")
	h.start("").Expect("server.config:2: warning")
	h.expectLoaded()
	if content, _ := os.ReadFile(h.configPath()); string(content) != "<server_config>\n<plugins <" {
		t.Errorf("the file was changed to %q", content)
	}
}

func TestUnwritableOrUnsetHomeUsesTheBuiltInDefault(t *testing.T) {
	h := newHome(t)
	// A file where the folder should be stops root too, which permissions do not.
	h.save(filepath.Join(h.variables["HOME"], ".gz"), "")
	h.start("").Expect("warning: cannot create")
	h.expectLoaded(defaultSystems...)

	clear(h.variables)
	h.start("").Expect("no home folder")
	h.expectLoaded(defaultSystems...)
}

func TestBadEntriesAreSkippedAndTheRestLoad(t *testing.T) {
	h := newHome(t)
	h.save(h.configPath(), "<any_root><plugins>\n"+
		`<plugin entity_name="*" filename="probe" name=""/>`+"\n"+
		`<plugn/>`+"\n"+
		entry("link", "body", "probe", "")+"\n"+
		worldEntry("libunheard-of.so", "")+"\n"+
		worldEntry("keeper", "")+"</plugins></any_root>")
	h.start("").Expect(
		"server.config:3: warning: <plugn> is ignored",
		"server.config:2: error: <plugin> is skipped: it has no entity_type",
		`server.config:4: warning: probe is left out: its entity_type is "link"`,
		`server.config:5: warning: system "libunheard-of.so" not loaded`)
	h.expectLoaded("Keeper")
}

func TestEntriesMatchEntities(t *testing.T) {
	h := newHome(t)
	h.save(h.configPath(), configText(
		entry("world", "w", "probe", ""),
		entry("world", "elsewhere", "probe", "<tag>wrong</tag>"),
		entry("model", "inner", "probe", ""),
		entry("sensor", "w::outer::inner::body::eye", "probe", ""),
		entry("visual", "w::outer::inner::body::skin", "probe", ""),
		entry("model", "*", "probe", ""),
		entry("sensor", "eye", "probe", ""),
	))
	h.start(`<model name="outer"><model name="inner"><link name="body"><sensor name="eye" type="rfid"/>
		<visual name="skin"><geometry><box><size>1 1 1</size></box></geometry></visual></link></model></model>`).
		Expect(`no model called "*"`, `no sensor called "eye"`, `"rfid" not loaded`)
	h.expectJournal("on w configure, on inner configure, on eye configure, on skin configure")
}

func TestLoadOrderIsWorldThenModelsThenProgramThenConfig(t *testing.T) {
	h := newHome(t)
	h.save(h.configPath(), configText(worldEntry("keeper", "<tag>config</tag>")))
	h.start(`<model name="m"><link name="l"/>`+plugin("probe", "")+`</model>`+plugin("probe", ""),
		server.PluginInfo{EntityType: "model", EntityName: "m", Filename: "probe", Parameters: "<tag>program</tag>"}).Expect()
	h.expectJournal("on w configure, on m configure, program configure, config configure")
}

func TestDuplicates(t *testing.T) {
	for name, c := range map[string]struct {
		world, journal string
		config         []string
		problems       []string
	}{
		"the world's copy wins": {
			world: plugin("probe", "<tag>sdf</tag>"), config: []string{worldEntry("probe", "<tag>config</tag>")}, journal: "sdf configure",
		},
		"however it is spelt": {
			world: plugin("libprobe.so", "<tag>sdf</tag>"), config: []string{worldEntry("probe.dll", "<tag>config</tag>")}, journal: "sdf configure",
		},
		"a model's is no duplicate": {
			world:  `<model name="m"><link name="l"/>` + plugin("probe", "") + `</model>`,
			config: []string{worldEntry("probe", "")}, journal: "on m configure, on w configure",
		},
		"those within the world all load": {
			world: plugin("probe", "") + plugin("probe", ""), config: []string{worldEntry("probe", "")}, journal: "on w configure, on w configure",
		},
		"an entry repeated in the config loads once": {
			config: []string{worldEntry("probe", ""), worldEntry("probe", "")}, journal: "on w configure",
			problems: []string{"server.config:3: warning: probe is listed twice"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.save(h.configPath(), configText(c.config...))
			h.start(c.world).Expect(c.problems...)
			h.expectJournal(c.journal)
		})
	}
}

func TestIgnitionNamesLoadPhysicsOnce(t *testing.T) {
	h := newHome(t)
	h.start(`<plugin filename="libignition-gazebo-physics-system.so" name="ignition::gazebo::systems::Physics"/>`).
		Expect(`today's spelling is filename="gz-sim-physics-system" name="gz::sim::systems::Physics"`)
	h.expectLoaded(defaultSystems...)
}

func TestPolicyFalseShutsOutTheConfigOnceAnySystemIsNamed(t *testing.T) {
	for name, c := range map[string]struct {
		world   string
		plugins []server.PluginInfo
		loaded  []string
	}{
		"none":         {loaded: defaultSystems},
		"a GUI plugin": {world: `<gui><plugin filename="MinimalScene" name="3D"/></gui>`, loaded: defaultSystems},
		"the world's":  {world: plugin("probe", ""), loaded: []string{"Probe"}},
		"a model's":    {world: `<model name="m"><link name="l"/>` + plugin("probe", "") + `</model>`, loaded: []string{"Probe"}},
		"a sensor's": {
			world:  `<model name="m"><link name="l"><sensor name="s" type="imu">` + plugin("probe", "") + `</sensor></link></model>`,
			loaded: []string{"Probe"},
		},
		"the program's": {plugins: []server.PluginInfo{{EntityType: "world", EntityName: "*", Filename: "probe"}}, loaded: []string{"Probe"}},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.start(ownSystemsOnly+c.world, c.plugins...)
			h.expectLoaded(c.loaded...)
		})
	}
}

func TestConfigWrittenByGazebo(t *testing.T) {
	prefix := os.Getenv("GAZEBO_PREFIX")
	if prefix == "" {
		t.Skip("GAZEBO_PREFIX is not set")
	}
	h := newHome(t)
	h.variables["GZ_SIM_SERVER_CONFIG_PATH"] = filepath.Join(prefix, "share/gz/gz-sim9/server.config")
	h.start("").Expect()
	h.expectLoaded(defaultSystems...)
}

func TestCameraWithoutSensorsWarnsOnceWithTheLinesToAdd(t *testing.T) {
	h := newHome(t)
	f := h.start(`<model name="m"><link name="l">` + "\n" + `<sensor name="eye" type="camera"/></link></model>`)
	f.Step(3)
	f.Reset()
	f.Step(3)
	f.Expect(`:2: warning: m::l::eye: this camera gives no pictures, because the Sensors system is not running; ` +
		`add <plugin filename="gz-sim-sensors-system" name="gz::sim::systems::Sensors"/> to the world, or <plugin entity_name="*"`)
}
