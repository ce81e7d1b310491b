//go:build linux

package librarytest

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/cmd/pergola/internal/programtest"
)

// proveOrder puts two libraries of one name into each neighbouring pair of folders, and asks which is made.
func (u *user) proveOrder(file, first, second string, folders []string, made func() string) {
	u.Helper()
	for i := range len(folders) - 1 {
		earlier, later := filepath.Join(folders[i], file), filepath.Join(folders[i+1], file)
		u.write(earlier, first)
		u.write(later, second)
		u.want(made(), "made by first")
		u.want(u.run("pergola plugin list"), earlier+"\n", later+"\n", "hides ")
		u.run("rm '" + earlier + "'")
		u.want(made(), "made by second")
	}
}

func TestTheServersSearchOrders(t *testing.T) {
	const sensors = `<plugin filename="gz-sim-sensors-system" name="gz::sim::systems::Sensors"/>`
	withSensor := func(kind string) string {
		return sensors + `<model name="m"><link name="l"><sensor name="s" type="` + kind + `"/></link></model>`
	}
	installed := []string{"own", filepath.Join(prefix, "lib", "pergola"), filepath.Join(prefix, "lib")}
	// Each library is named like a built-in, so that the last folder is also seen to come before those.
	for kind, c := range map[string]struct {
		file, world, flags string
		folders            []string
	}{
		"system":  {"libgz-sim-user-commands-system.so", "", "", []string{"a", "b", "classic", ".gz/sim/plugins"}},
		"physics": {"librigid.so", "", "", []string{"engines", "more"}},
		"render":  {"libogre2.so", withSensor("camera"), "--render-engine-server ogre2", installed},
		"sensor":  {"libaltimeter.so", withSensor("altimeter"), "", installed},
	} {
		t.Run(kind, func(t *testing.T) {
			u := newUser(t)
			u.env = append(u.env, "GZ_SIM_SYSTEM_PLUGIN_PATH=a:b", "GAZEBO_PLUGIN_PATH=classic", "GZ_SIM_PHYSICS_ENGINE_PATH=engines:more", "PERGOLA_LIB_PATH=own")
			u.writeWorld(c.world)
			u.proveOrder(c.file, u.library("testdata/first"), u.library("testdata/second"), c.folders, func() string {
				return u.run("pergola sim -s -r --iterations 5 world.sdf " + c.flags)
			})
			u.want(u.run("pergola plugin list"), "hides built in")
		})
	}
}

func TestTheWindowsSearchOrder(t *testing.T) {
	u := newUser(t)
	u.env = append(u.env, "GZ_GUI_PLUGIN_PATH=panels", "DISPLAY=:"+programtest.Display(t))
	first, second := u.library("testdata/firstpanel"), u.library("testdata/secondpanel")
	const home = ".gz/gui/plugins/"
	u.write("panels/libMine.so", first)
	u.write(home+"libMine.so", second)
	u.write("panels/libLights.so", first)      // comes before the simulator's own
	u.write(home+"libShapes.so", second)       // comes after them
	u.write(home+"libImageDisplay.so", second) // but before the general ones
	u.write("gui.config", `<plugin filename="Mine"/>
		<plugin filename="Lights"/>
		<plugin filename="Shapes"><colour/></plugin>
		<plugin filename="ImageDisplay"/>`)
	await := u.start("sim --gui-config gui.config empty")
	for _, words := range []string{"made by first", "made by first", "<colour>", "made by second"} {
		await(words)
	}
	list := strings.Join(strings.Fields(u.run("pergola plugin list")), " ")
	u.want(list, "Mine panels/libMine.so hides "+u.home, "Shapes built in hides "+u.home, "libImageDisplay.so hides built in")
}

func TestGazebosEngineNamesSelectOursWithANote(t *testing.T) {
	u := newUser(t)
	for _, name := range []string{"dartsim", "bullet", "gz-physics-bullet-featherstone-plugin", "tpe"} {
		const simulate = "pergola sim -s -r --iterations 1 empty --physics-engine "
		u.want(u.run(simulate+name+" -v"), "the physics engine "+name+" selects rigid")
		u.wantQuiet(u.run(simulate + name))
	}
	u.writeWorld(`<plugin filename="gz-sim-sensors-system" name="gz::sim::systems::Sensors"/>`)
	u.want(u.run("pergola sim -s -r --iterations 1 -v --render-engine ogre world.sdf"), "the render engine ogre selects g3n")
}
