package windowtest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAWindowShowsAServerInAnotherProcessAndOutlastsIt(t *testing.T) {
	d := newDesktop(t)
	d.start("sim", "-g", "-v")
	d.waitForStderr("start one with `pergola sim -s`")
	server := d.beside()
	server.start("sim", "-s")
	d.waitForGrid()

	d.insertBox(leftSpot)
	d.waitFor("the box, in the air", boxAt(orange, leftSpot, inTheAir))
	d.press("space")
	d.waitFor("the box, on the ground", boxAt(orange, leftSpot, onTheGround))
	d.quitWithoutSaving()
	d.wantExit(0)

	d.open("sim", "-g")
	d.waitFor("a second window to show the same box", boxAt(orange, leftSpot, onTheGround))
	d.must(server.process.Process.Signal(os.Interrupt))
	server.wantExit(0)
	d.waitForStderr("the server has gone")
	d.waitFor("the window to say so", func(s screen) bool { return s.shows(warningInk, statusText) && s.shows(warningInk, view) })

	d.save(filepath.Join(d.home, "targets.sdf"), targets)
	server.start("sim", "-s", "targets.sdf")
	d.waitFor("the next server's world", func(s screen) bool { return redAt(project(redDisc))(s) && !s.shows(warningInk, statusText) })
}

func TestClosingStopsAServerInAnotherProcessIfGUIConfigSaysSo(t *testing.T) {
	d := newDesktop(t)
	server := d.beside()
	server.start("sim", "-s")
	d.save(d.configPath("gui.config"), strings.Replace(d.read("../../../../assets/config/gui.config"),
		"</window>", "<default_exit_action>shutdown_server</default_exit_action></window>", 1))
	d.open("sim", "-g", "-r", "world.sdf")
	d.waitForStderr("-g starts no server, and so ignores world.sdf, --run")
	d.press("ctrl+q")
	d.wantExit(0)
	server.wantExit(0)
}
