//go:build linux

package librarytest

import (
	"encoding/json"
	"math"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/cmd/pergola/internal/programtest"
)

// wantHeight checks the first dump of poses in some output.
func (u *user) wantHeight(output, link string, want float64) {
	u.Helper()
	var dump struct {
		Links map[string]struct{ Position [3]float64 }
	}
	u.must(json.NewDecoder(strings.NewReader(output[max(strings.Index(output, "{"), 0):])).Decode(&dump))
	if got, found := dump.Links[link]; !found || math.Abs(got.Position[2]-want) > 0.02 {
		u.Errorf("want %s at a height of %v in:\n%s", link, want, output)
	}
}

func (u *user) wantQuiet(output string) {
	u.Helper()
	if strings.Contains(output, "warning") || strings.Contains(output, "error") {
		u.Errorf("want no problem in:\n%s", output)
	}
}

func TestTheManualWordForWord(t *testing.T) {
	u := newUser(t)
	manual, err := os.ReadFile(programtest.Root + "/docs/plugins.md")
	u.must(err)
	var output string
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(string(manual), -1) {
		output += u.run(block[1])
	}
	u.wantQuiet(output)
	u.wantHeight(output, "puck::link", 1.5)
	u.want(output, "ok  \texample.com/lifter")
	u.wantHeight(u.run("./my-pergola sim -s -r -z 1e6 --iterations 2000 --dump-poses - lifter/lifter.sdf"), "puck::link", 1.5)
	u.want(u.run("./my-pergola plugin list"), "bundled")
}

// Each kind is made under a name of its own, and run by the very commands that `plugin new` prints.
func TestANewPluginOfEachOtherKindRuns(t *testing.T) {
	scaffold := func(t *testing.T, kind string) *user {
		u := newUser(t)
		commands := strings.Split(u.run("pergola plugin new my-"+kind+" --kind "+kind), "\n")
		u.run(commands[1])
		u.env = append(u.env, strings.Fields(commands[2])[0])
		return u
	}
	t.Run("physics", func(t *testing.T) {
		u := scaffold(t, "physics")
		output := u.run("pergola sim -s -r -z 1e6 --iterations 4000 --dump-poses - my-physics/my-physics.sdf")
		u.wantQuiet(output)
		u.wantHeight(output, "puck::link", -5)
		u.wantHeight(u.run("pergola sim -s -r -z 1e6 --iterations 4000 --dump-poses - --physics-engine dartsim my-physics/my-physics.sdf"), "puck::link", 0.1)
	})
	t.Run("sensor", func(t *testing.T) {
		u := scaffold(t, "sensor")
		u.start("sim -s -r my-sensor/my-sensor.sdf")
		u.start("topic -e -t /distance")("data: 2.0")
	})
	t.Run("render", func(t *testing.T) {
		u := scaffold(t, "render")
		u.start("sim -s -r my-render/my-render.sdf")
		u.start("topic -e -t /camera")(`\377f\031\377f\031`) // the puck's flat orange
	})
	t.Run("gui", func(t *testing.T) {
		u := scaffold(t, "gui")
		u.env = append(u.env, "DISPLAY=:"+programtest.Display(t))
		u.run("sed -i s/height/heights/g my-gui/my-gui.sdf")
		u.start("my-gui/my-gui.sdf")("<height>") // Only the plugin's own code knows that name.
	})
}

func TestTheOtherExamples(t *testing.T) {
	const examples = "share/pergola/src/server/examples/"
	use := func(t *testing.T, name, filename string) *user {
		u := newUser(t)
		u.write(".gz/sim/plugins/lib"+filename+".so", u.library(examples+name))
		u.env = append(u.env, "WORLD="+prefix+"/"+examples+name+"/"+name+".sdf")
		return u
	}
	const simulate = `pergola sim -s -r -z 1e6 "$WORLD" `
	t.Run("patrol", func(t *testing.T) {
		u := use(t, "patrol", "patrol")
		u.want(u.run(simulate+"-v --iterations 7000"), "lap 1 ended at 3.3", "lap 2 ended at 6.7")
	})
	t.Run("priority", func(t *testing.T) {
		u := use(t, "priority", "priority")
		u.want(u.run(simulate+"--iterations 1"), "PreUpdate: early\nPreUpdate: plain\nPreUpdate: also plain\nPreUpdate: late\nUpdate: early\n")
	})
	t.Run("pyramid", func(t *testing.T) {
		u := use(t, "pyramid", "pyramid")
		output := u.run(simulate + "--iterations 1500 --dump-poses -")
		u.wantQuiet(output)
		u.wantHeight(output, "pyramid::link", 0)
	})
	t.Run("counter", func(t *testing.T) {
		u := use(t, "counter", "tally")
		u.writeWorld(`<plugin filename="tally" name=""/>`)
		u.start("sim -s -r -v world.sdf")("tally is loaded")
		u.start("introspect watch data://my_plugin/counter")("data://my_plugin/counter")
	})
	t.Run("lightswitch", func(t *testing.T) {
		u := use(t, "lightswitch", "lightswitch")
		u.writeWorld(`<model name="cart"><static>true</static><link name="body"><light name="left"/></link>
			<plugin filename="lightswitch" name=""><light><id>body/left</id><duration>1</duration><interval>1</interval></light></plugin></model>`)
		u.want(u.run(`pergola sim -s -r --iterations 2 --publish '/model/cart/lights=data: "on right"' world.sdf`), `no <light> "right"`)
	})
}

func TestAUsersSystemComesAndGoesWithServerConfig(t *testing.T) {
	u := newUser(t)
	u.write(".gz/sim/plugins/libtally.so", u.library("share/pergola/src/server/examples/counter"))
	configure := func(more string) {
		u.write(".gz/sim/9/server.config", `<server_config><plugins>
			<plugin entity_name="*" entity_type="world" filename="gz-sim-physics-system" name="gz::sim::systems::Physics"/>`+more+`</plugins></server_config>`)
	}
	const tally = `<plugin entity_name="*" entity_type="world" filename="tally" name="counter"/>`
	configure("")
	await := u.start("sim -s -r -v empty")
	await("Physics is loaded")
	configure(tally)
	await("added tally")
	configure("")
	await("removed tally")

	// Writing over a library that is loaded must not crash the program.
	u.run("printf x >> .gz/sim/plugins/libtally.so")
	configure(tally)
	await("its earlier code still runs")
	await("added tally")
}

func TestAUsersSystemIsAddedByRequest(t *testing.T) {
	u := newUser(t)
	u.write(".gz/sim/plugins/libtally.so", u.library("share/pergola/src/server/examples/counter"))
	u.start("sim -s -r -v empty")("Physics is loaded")
	const service = "pergola service --timeout 60000 -s /world/empty/"
	u.want(u.run(service+`entity/system/add -r 'plugins {filename: "tally", name: "counter"}'`), "data: true")
	u.want(u.run(service+"system/loaded -r"), `filename: "tally"`)
}
