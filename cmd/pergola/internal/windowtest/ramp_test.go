package windowtest

import (
	"flag"
	"image"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pergola-sim/pergola/cmd/pergola/internal/programtest"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/simtest"
	"github.com/pergola-sim/pergola/server/spatial"
)

var keepRamp = flag.String("keep-ramp", "", "copy the world that the test of editing saves to this file")

const rampSlope = 15 * math.Pi / 180

var rampCentre, ballCentre = spatial.V(1, 0, 0.5), spatial.V(1, 1.5, 1.8)

// writeLab gives the user a world with a ground, a sun and some content.
func (d *desktop) writeLab(content string) (path string) {
	d.Helper()
	path = filepath.Join(d.home, "lab.sdf")
	d.save(path, strings.Replace(d.read(programtest.Root+"/assets/worlds/empty.sdf"), `<world name="empty">`, `<world name="lab">`+content, 1))
	return path
}

// buildRamp makes a box into a green plank of 1 by 4 by 0.2 m, which is fixed at a slope.
func (e *editor) buildRamp() {
	const switchedOff = 0xa3abb4
	start := spatial.V(1.5, 2, 0.5)
	e.setDown(0, spatial.V(start.X, start.Y, 0))
	e.takeTool("t", start)
	face := spatial.V(-0.5, -0.35, -0.3)
	e.pull("move", project(start.Add(face)), project(rampCentre.Add(face)))
	e.stretch(rampCentre, spatial.V(0, 1, 0), 4)
	e.stretch(rampCentre, spatial.V(0, 0, 1), 0.2)
	e.raise(spatial.V(1, 0, 0.1), 0.4) // It has stayed on the ground.
	e.roll(rampCentre, rampSlope)
	e.clickPatch("the switch for static", exactly(switchedOff))
	e.took("static")
	e.recolour(0xe67326, 0x40ad4d)
}

// buildBall hangs a red ball of radius 0.3 m over the ramp's upper end.
func (e *editor) buildBall() {
	start, placed := spatial.V(-1, 2, 2), spatial.V(1, 1.5, 2)
	e.setDown(1, spatial.V(start.X, start.Y, 0))
	e.raise(spatial.V(start.X, start.Y, 0.5), 1.5)
	e.takeTool("t", start)
	side := spatial.V(-0.5, -0.85, 0.1).Normalized().Scale(0.5)
	e.waitFor("the ball in the air", func(s screen) bool { return s.shows(coloured, around(project(start.Add(side)), 2)) })
	e.pull("move", project(start.Add(side)), project(placed.Add(side)))
	e.takeTool("s", placed)
	e.pull("resize", project(placed), project(placed).Add(image.Pt(0, int(-100*math.Log2(0.6)))))
	e.recolour(0x3373d9, 0xd9332e)
}

func TestARampAndABallAreBuiltUndoneRedoneSavedAndReopened(t *testing.T) {
	d := newDesktop(t)
	path := d.writeLab("")
	d.open(path)
	e := d.edit()
	e.buildRamp()
	e.buildBall()
	d.press("Escape")
	scene := image.Rect(100, 330, 800, 650)
	built := d.waitFor("the ramp and the ball, without a gizmo", func(s screen) bool {
		return near(middle(s.outline(reddish, scene)), project(ballCentre)) && s.shows(green, scene) && !s.shows(blue, scene)
	})

	travel := func(key string, step int) {
		d.press(key)
		e.waitForSteps(step)
		if diff := cmp.Diff(e.texts[step], e.worldText()); diff != "" {
			t.Fatalf("%s does not give the world after step %d (-then +now):\n%s", key, step, diff)
		}
	}
	last := len(e.texts) - 1
	for step := last - 1; step >= 0; step-- {
		travel("ctrl+z", step)
	}
	d.waitFor("bare ground", func(s screen) bool { return !s.shows(coloured, scene) })
	for step := 1; step <= last; step++ {
		travel("ctrl+shift+z", step)
	}

	before := d.screen()
	d.press("ctrl+s")
	d.waitUntil("the world to be saved", func() bool { return !e.waitForSteps(last).GetUnsaved() })
	d.waitFor("the notice of that", func(s screen) bool { return s.differs(before, noticeArea) })
	d.press("ctrl+q")
	d.wantExit(0)

	d.open("lab.sdf")
	d.waitFor("the same picture", func(s screen) bool {
		return alike(s.outline(reddish, scene), built.outline(reddish, scene)) && alike(s.outline(green, scene), built.outline(green, scene))
	})
	if diff := cmp.Diff(e.texts[last], d.edit().texts[0]); diff != "" {
		t.Errorf("the reopened world differs (-built +reopened):\n%s", diff)
	}
	checkRamp(t, path)
	if *keepRamp != "" {
		d.must(os.WriteFile(*keepRamp, []byte(d.read(path)), 0o644))
	}
}

// checkRamp finds in the file what the mouse meant, and a ball that rolls as a solid one does.
func checkRamp(t *testing.T, path string) {
	world := simtest.Load(t, path, nil)
	view := world.View()
	for _, part := range []string{"collision", "visual"} {
		plank, ball := component.Geometry.Of(view, world.Entity("box::box_link::box_"+part)), component.Geometry.Of(view, world.Entity("sphere::sphere_link::sphere_"+part))
		if plank.Size != spatial.V(1, 4, 0.2) || ball.Shape != sdf.Sphere || ball.Radius != 0.3 {
			t.Errorf("the %ss are %+v and %+v", part, plank, ball)
		}
	}
	ramp, mass := world.Pose("box"), component.Inertial.Of(view, world.Entity("sphere::sphere_link")).Mass
	if roll, _, _ := ramp.Rotation.RPY(); ramp.Position != rampCentre || math.Abs(roll-rampSlope) > 1e-9 ||
		world.Pose("sphere").Position != ballCentre || math.Abs(mass-0.6*0.6*0.6) > 1e-9 {
		t.Errorf("the ramp is at %v, and the ball of %v kg at %v", ramp, mass, world.Pose("sphere"))
	}
	var along [3]float64
	world.Step(500) // It has landed.
	for i := range along {
		world.Step(250)
		along[i] = ramp.Inverse().Apply(world.Pose("sphere").Position).Y
	}
	got, want := (2*along[1]-along[0]-along[2])/(0.25*0.25), 5.0/7*9.8*math.Sin(rampSlope)
	if math.Abs(got/want-1) > 0.01 {
		t.Errorf("the ball gains %v m/s², want %v", got, want)
	}
}

func TestABodyIsPulledByTheMouseAndFallsWhenItsWindowIsKilled(t *testing.T) {
	d := newDesktop(t)
	server := d.beside()
	d.writeLab(`<model name="ball"><pose>1 2 0.5 0 0 0</pose><link name="link"><inertial><mass>900</mass>
		<inertia><ixx>90</ixx><iyy>90</iyy><izz>90</izz></inertia></inertial>
		<collision name="c"><geometry><sphere><radius>0.5</radius></sphere></geometry></collision>
		<visual name="v"><geometry><sphere><radius>0.5</radius></sphere></geometry><material><emissive>1 0 0 1</emissive></material></visual>
		</link></model>`)
	server.start("sim", "-s", "-r", "lab.sdf")
	d.open("sim", "-g")
	from, to := project(leftSpot.Add(onTheGround)), image.Pt(600, 340)
	d.waitFor("the ball", redAt(from))
	d.xdotool("keydown", "ctrl", "mousemove", from.X, from.Y, "mousedown", 3, "mousemove", from.X+20, from.Y, "mousemove", to.X, to.Y)
	d.waitFor("the ball to hang from the pointer", func(s screen) bool {
		return s.shows(litHandle, around(to, 10)) && s.fills(red, around(to.Add(image.Pt(0, 30)), 8))
	})
	d.must(d.process.Process.Kill())
	d.xdotool("mouseup", 3, "keyup", "ctrl")

	e := server.edit()
	server.waitUntil("the ball to lie on the ground", func() bool {
		for _, model := range ask[*msgs.Scene](e, "scene/info", &msgs.Empty{}).GetModel() {
			if model.GetName() == "ball" {
				return model.GetPose().Spatial().Position.Y < -1 && model.GetPose().Spatial().Position.Z < 0.51
			}
		}
		return false
	})
}

func TestTheManualsPicturesOfTheTools(t *testing.T) {
	if !*screenshots {
		t.Skip("-screenshots is not given")
	}
	d := newDesktop(t)
	d.open(d.writeLab(""))
	e := d.edit()
	e.buildRamp()
	e.buildBall()
	e.takeTool("t", ballCentre)
	from := project(fromCentre(ballCentre, spatial.V(0, 1, 0), 0.7*armLength))
	d.xdotool("mousemove", from.X, from.Y, "mousedown", 1, "mousemove", from.X+20, from.Y, "mousemove", from.X+45, from.Y)
	d.saveForManual("window_tools.png", d.settled(), image.Rect(0, 0, 1200, 600))
}
