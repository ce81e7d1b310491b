package windowtest

import (
	"flag"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pergola-sim/pergola/cmd/pergola/internal/programtest"
)

var screenshots = flag.Bool("screenshots", false, "take the pictures of the README and docs/gui.md again")

// scene is a world in the default layout, with some changes.
type scene struct {
	world, theme, camera string
	size                 image.Point
	// plugins join the default ones.
	plugins string
	flags   []string
}

// Where things are in the small window of the tour's pictures.
var (
	smallWindow   = image.Pt(900, 560)
	smallView     = image.Rect(0, 43, 629, 531)
	smallRowBelow = image.Rect(0, 291, 629, 531)
)

// show opens a scene. The clock shows no real time, which would differ from one run to the next.
func (d *desktop) show(s scene) {
	d.save(filepath.Join(d.home, "scene.config"), strings.NewReplacer(
		`material_theme="Light"`, fmt.Sprintf("material_theme=%q", s.theme),
		"<width>1200", fmt.Sprint("<width>", s.size.X), "<height>800", fmt.Sprint("<height>", s.size.Y),
		"</window>", "<below_height>240</below_height></window>",
		"-6 0 6 0 0.5 0</camera_pose>", s.camera+"</camera_pose><horizontal_fov>65</horizontal_fov>",
		"<real_time>true", "<real_time>false", "<iterations>true", "<iterations>false", ">110<", ">72<",
	).Replace(d.read(programtest.Root+"/assets/config/gui.config"))+s.plugins)
	d.start(append([]string{"sim", "--gui-config", "scene.config", s.world}, s.flags...)...)
	d.waitFor("the 3D view", func(s screen) bool {
		return s.shows(primary, image.Rect(10, 100, 50, 140)) && s.edges(smallView) > 3000
	})
	d.focus()
	d.settled()
}

// ask runs another command of the program, and returns what it prints.
func (d *desktop) ask(args ...string) string {
	d.Helper()
	path, err := program()
	d.must(err)
	command := exec.Command(path, args...)
	command.Env = d.env
	output, err := command.CombinedOutput()
	if err != nil {
		d.Fatalf("%v: %v\n%s", args, err, output)
	}
	return string(output)
}

func (d *desktop) call(service, request string) {
	d.Helper()
	d.ask("service", "-s", service, "--timeout", "60000", "-r", request)
}

// step has a world that is at its start take some steps.
func (d *desktop) step(world string, steps int) {
	d.call("/world/"+world+"/control", fmt.Sprint("pause: true, multi_step: ", steps))
	d.waitUntil("the steps", func() bool {
		time.Sleep(time.Second) // Each look costs a process.
		return strings.Contains(d.ask("topic", "-e", "-t", "/stats", "-n", "1"), fmt.Sprintln("iterations:", steps))
	})
}

// settled returns the screen once it has stayed the same for longer than the
// renderer waits before it draws a still view finely.
func (d *desktop) settled() screen {
	last, since := d.screen(), time.Now()
	return d.waitFor("a still screen", func(s screen) bool {
		if s.differs(last, s.bounds) {
			last, since = s, time.Now()
		}
		return time.Since(since) > 4*time.Second
	})
}

func (d *desktop) photograph(name string, area image.Rectangle) {
	d.moveTo(image.Pt(300, 20))
	d.saveForManual(name, d.settled(), area)
}

func (d *desktop) saveForManual(name string, s screen, area image.Rectangle) {
	picture := image.NewRGBA(area)
	draw.Draw(picture, area, s, area.Min, draw.Src)
	file, err := os.Create(filepath.Join(programtest.Root, "docs/images", name))
	d.must(err)
	d.must((&png.Encoder{CompressionLevel: png.BestCompression}).Encode(file, picture))
	d.must(file.Close())
}

func TestTheManualsPictures(t *testing.T) {
	if !*screenshots {
		t.Skip("-screenshots is not given")
	}
	for name, take := range map[string]func(*desktop){
		"window": pictureOfTheRover, "start": pictureOfTheStartScreen,
		"inside": pictureOfTheInside, "plot": pictureOfAPlot, "problems": pictureOfAProblem,
	} {
		t.Run(name, func(t *testing.T) { take(newDesktop(t)) })
	}
}

func pictureOfTheRover(d *desktop) {
	d.show(scene{
		world: "rover", theme: "Dark", size: image.Pt(1200, 800), camera: "-3.3 -1.75 1.9 0 0.42 0.47",
		flags: []string{"--publish", "/cmd_vel=linear {x: 0.7} angular {z: 0.05}"},
		plugins: `<plugin filename="ImageDisplay"><topic>/camera</topic><topic_picker>false</topic_picker><gz-gui>
				<title>Camera</title><property key="state" type="string">floating</property>
				<property key="width" type="double">260</property><property key="height" type="double">260</property>
				<anchors target="3D View"><line own="right" target="right"/><line own="top" target="top"/></anchors>
			</gz-gui></plugin>
			<plugin filename="VisualizeLidar"><topic>/scan</topic><visual_type>points</visual_type></plugin>`,
	})
	d.step("rover", 1200)
	d.click(image.Pt(1000, 370))
	d.press("t")
	d.photograph("window.png", image.Rect(0, 0, 1200, 800))
	if said := d.stderr(); strings.Contains(said, "warning") || strings.Contains(said, "error") {
		d.Errorf("the picture shows a problem:\n%s", said)
	}
}

func pictureOfTheStartScreen(d *desktop) {
	d.start()
	d.waitForGrid()
	d.waitFor("the last thumbnail", func(s screen) bool { return !s.fills(exactly(0xf3f5f7), image.Rect(740, 215, 870, 295)) })
	d.photograph("tour_start.png", image.Rect(0, 149, 909, 366))
}

func pictureOfTheInside(d *desktop) {
	d.show(scene{
		world: "rover", theme: "Dark", size: smallWindow, camera: "-1.2 -1.1 0.85 0 0.42 2.3",
		plugins: `<plugin filename="VisualizeContacts"/>`,
	})
	d.step("rover", 200)
	d.enter(image.Pt(780, 486), "7", "0")
	d.call("/gui/view/transparent", `data: "rover"`)
	d.call("/gui/view/joints", `data: "rover"`)
	d.photograph("tour_inside.png", image.Rect(0, 150, smallView.Max.X, 450))
}

func pictureOfAPlot(d *desktop) {
	d.show(scene{world: "demo", theme: "Light", size: smallWindow, camera: "-6 0 6 0 0.5 0", plugins: `<plugin filename="Plotting">
		<curve item="data://world/demo/model/ball?p=pose3d/world_pose" field="position.z"/>
		<curve item="data://world/demo/model/drum?p=pose3d/world_pose" field="position.z"/>
	</plugin>`})
	d.step("demo", 3000)
	d.photograph("tour_plot.png", smallRowBelow)
}

func pictureOfAProblem(d *desktop) {
	d.save(filepath.Join(d.home, "lab.sdf"), strings.Replace(d.read(programtest.Root+"/assets/worlds/demo.sdf"),
		"</model>", `  <plugin filename="gz-sim-dif-drive-system"/>`+"\n    </model>", 1))
	d.show(scene{world: "lab.sdf", theme: "Light", size: smallWindow, camera: "-6 0 6 0 0.5 0"})
	d.press("ctrl+1")
	d.settled()
	d.click(image.Pt(200, 380))
	d.photograph("tour_problems.png", smallRowBelow)
}
