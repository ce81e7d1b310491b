//go:build linux

package doctest

import (
	"path"
	"slices"
	"strings"
	"testing"
)

// note gives what a page leaves to the reader's good sense, for one command or one other block.
type note struct {
	// page is a file's name, or empty for all. start is how the command or the block begins.
	page, start string

	// excuse says why it is not run. The flags, targets and packages of a command are still checked.
	excuse string
	// needs is what it is excused without.
	needs string
	// before and after are commands, one a line. $CHECKOUT holds the pages.
	before, after string
	// until is a script that ends when it is time for Ctrl-C. $OUTPUT is the file of the command's output.
	until string
	// warns is part of a warning that a simulator is expected to give.
	warns string
	// host is the file of testdata/hosts.txtar that takes the XML, and eachLine tries its lines one at a time.
	host     string
	eachLine bool
	// saveAs is the file that takes a block of another language, for after to try.
	saveAs string
}

const (
	aWindow = "Xvfb"
	mujoco  = "MuJoCo, in PERGOLA_MUJOCO"

	itPrints      = `until [ -s "$OUTPUT" ]; do sleep 0.1; done`
	noFuel        = "tests never contact Fuel; package cli tries this against fueltest"
	inLibraryTest = "librarytest runs this page word for word, in an installation"
	notCode       = "it is a diagram or a formula"
)

var notes = []note{
	{start: "make ", excuse: "it builds, installs or runs this very test"},
	{start: "go test ", excuse: "it runs other tests, or benchmarks"},

	{page: "README.md", start: "pergola topic -e", before: "pergola sim -s empty", until: itPrints},
	{page: "getting-started.md", start: "<plugin entity_name", host: "entry.config"},

	{page: "architecture.md", start: "files → sdf", excuse: notCode},
	{page: "physics.md", start: "inwards (factorise)", excuse: notCode},
	{page: "rendering.md", start: "colour = ", excuse: notCode},
	{page: "performance.md", start: "pergola sim -s -r --no-sleep", excuse: "it shows times, for a world that the benchmark makes"},

	{page: "cameras.md", start: "GZ_SIM_SERVER_CONFIG_PATH=assets", before: `ln -s "$CHECKOUT/assets"`, after: "pergola topic -e -n 1 -t /camera"},
	{page: "cameras.md", start: `<plugin filename="gz-sim-label`, host: "model.sdf"},
	{page: "configuration.md", start: "<server_config>", host: "server.config"},
	{page: "configuration.md", start: "<world", host: "document.sdf"},
	{page: "editing.md", start: "pergola service -s /world/demo/edit -r 'label", before: "pergola sim -s demo"},

	{page: "fuel.md", start: "pergola fuel list -o", excuse: noFuel},
	{page: "fuel.md", start: "pergola fuel download", excuse: noFuel},
	{page: "fuel.md", start: "servers:", saveAs: ".gz/fuel/config.yaml", after: `mkdir models/fuel && mv .gz/fuel/fuel.gazebosim.org models/fuel
pergola fuel list --cached | grep -i cone`},

	{page: "layout.md", start: "<window>", host: "gui.config", needs: aWindow},
	{page: "panels.md", start: `<plugin filename="Plotting"`, host: "gui.config", needs: aWindow},
	{page: "view.md", start: `<plugin filename="VideoRecorder"`, host: "gui.config", needs: aWindow},
	{page: "view.md", start: "pergola service -s /marker", before: "pergola empty", needs: aWindow},

	{page: "lights.md", start: `<plugin name="light_control"`, host: "model.sdf"},

	{page: "logs.md", start: "gz sim", excuse: "it is Gazebo's own; `make interop` plays a log in it"},
	{page: "logs.md", start: "go run ./cmd/pergola-bench", excuse: "it links another program"},
	{page: "logs.md", start: "pergola sim -s -r --iterations 3600000", excuse: "it writes 1.6 GB"},
	{page: "logs.md", start: "pergola log record", before: "pergola sim -s -r lab.sdf",
		until: `until pergola topic -i -t /odom | grep -q ^Subscribers; do :; done`},

	{page: "meshes.md", start: "<geometry>", host: "collision.sdf"},
	{page: "meshes.md", start: "<heightmap>", host: "geometry.sdf", before: `cp "$CHECKOUT/assets/icon.png" hills.png`},
	{page: "meshes.md", start: "<polyline>", host: "geometry.sdf"},
	{page: "meshes.md", start: "<actor", before: `cp "$CHECKOUT/server/mesh/testdata/leg.dae" walk.dae`},

	{page: "mujoco.md", start: "micromamba ", excuse: "it downloads"},
	{page: "mujoco.md", start: "pergola sim", needs: mujoco, warns: "MuJoCo has no cones", before: `ln -s "$MUJOCO" mujoco`},
	{page: "mujoco.md", start: "<plugin", needs: mujoco},
	{page: "mujoco.md", start: "export PERGOLA_MUJOCO=$(", excuse: "it downloads"},
	{page: "mujoco.md", start: "go generate", excuse: "it rewrites the source"},

	{page: "plugins.md", start: "pergola plugin ", excuse: inLibraryTest},
	{page: "plugins.md", start: "GZ_SIM_SYSTEM_PLUGIN_PATH=lifter", excuse: inLibraryTest},
	{page: "plugins.md", start: "(cd lifter", excuse: inLibraryTest},
	{page: "plugins.md", start: "./my-pergola", excuse: inLibraryTest},

	{page: "services.md", start: "pergola service -s /world/demo/control", before: "pergola sim -s demo"},
	{page: "systems.md", start: "<plugin", host: "model.sdf"},

	{page: "topics.md", start: "protoc ", excuse: "the tests do not install protoc"},
	{page: "topics.md", start: "GZ_DESCRIPTOR_PATH=", excuse: "it needs what protoc writes"},

	{page: "urdf.md", start: "xacro ", excuse: "it comes with ROS"},
	{page: "urdf.md", start: "<gazebo", host: "robot.urdf"},

	{page: "vehicles.md", start: "<plugin", host: "model.sdf"},
	{page: "vehicles.md", start: "pergola topic -t", before: "pergola sim -s -r lab.sdf"},
	{page: "vehicles.md", start: "pergola topic -e", until: itPrints},

	{page: "worlds.md", start: "<pose>", host: "pose.sdf", eachLine: true},
	{page: "worlds.md", start: "<inertial", host: "link.sdf"},
	{page: "worlds.md", start: "<include>", host: "model.sdf"},
	{page: "worlds.md", start: "<experimental:params>", host: "include.sdf"},
}

func (n note) fits(p page, text string) bool {
	return (n.page == "" || n.page == path.Base(p.name)) && strings.HasPrefix(text, n.start)
}

func findNote(notes []note, p page, text string) note {
	if at := slices.IndexFunc(notes, func(n note) bool { return n.fits(p, text) }); at >= 0 {
		return notes[at]
	}
	return note{}
}

func (m *manual) testNotesAreNeeded(t *testing.T) {
	needed := map[note]bool{}
	for _, p := range m.pages {
		for _, b := range p.blocks {
			needed[findNote(notes, p, b.text)] = true
			commands, _ := b.commands() // A block of another kind has none.
			for _, c := range commands {
				needed[findNote(notes, p, c.text)] = true
			}
		}
	}
	for _, n := range notes {
		if !needed[n] {
			t.Errorf("nothing in %s starts with %q; mend or remove that note", n.page, n.start)
		}
	}
}
