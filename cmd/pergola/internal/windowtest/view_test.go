package windowtest

import (
	"image"
	"math"
	"path/filepath"
	"testing"

	"github.com/pergola-sim/pergola/server/spatial"
)

// targets has a red disc that faces the camera, and a blue ball two metres to its right.
const targets = `<sdf version="1.11"><world name="targets"><model name="targets"><static>true</static><link name="link">
  <visual name="red"><pose>1 0 1 0 2.0708 0</pose><geometry><cylinder><radius>0.3</radius><length>0.001</length></cylinder></geometry>
    <material><emissive>1 0 0 1</emissive></material></visual>
  <visual name="blue"><pose>1 -2 1 0 0 0</pose><geometry><sphere><radius>0.3</radius></sphere></geometry>
    <material><emissive>0 0 1 1</emissive></material></visual>
</link></model></world></sdf>`

var redDisc = spatial.V(1, 0, 1)

// openTargets returns the outline of the red disc.
func (d *desktop) openTargets(args ...string) image.Rectangle {
	d.Helper()
	d.save(filepath.Join(d.home, "targets.sdf"), targets)
	d.open(append([]string{"sim", "targets.sdf"}, args...)...)
	return d.waitFor("the red disc", redAt(project(redDisc))).outline(red, stage)
}

func redAt(at image.Point) func(screen) bool {
	return func(s screen) bool { return near(middle(s.outline(red, stage)), at) }
}

func TestThePointUnderTheCursorStaysThereAsTheViewMoves(t *testing.T) {
	d := newDesktop(t)
	disc := d.openTargets()
	at := middle(disc)

	by := image.Pt(-120, 60)
	d.drag(1, at, by)
	at = at.Add(by)
	d.waitFor("the disc to follow a left drag", redAt(at))

	sized := func(scale float64) func(screen) bool {
		return func(s screen) bool {
			return redAt(at)(s) && math.Abs(float64(s.outline(red, stage).Dy())/float64(disc.Dy())/scale-1) < 0.12
		}
	}
	d.xdotool("click", "--repeat", 5, "--delay", 10, 4)
	d.waitFor("five notches of the wheel to enlarge the disc", sized(math.Pow(0.88, -5)))
	d.drag(3, at, image.Pt(0, view.Dy()*5/24))
	d.waitFor("a right drag to shrink it again", sized(1))

	d.drag(2, at, image.Pt(view.Dx()/2, 0))
	d.waitFor("half a turn about the red disc to bring the blue ball to its left", func(s screen) bool {
		other := s.outline(blue, stage)
		return s.outline(red, stage).Inset(-4).Overlaps(image.Rectangle{at, at.Add(image.Pt(1, 1))}) && !other.Empty() && other.Max.X < at.X-50
	})
}

func TestTheViewHasEveryPixelOfAHiDPIScreen(t *testing.T) {
	d := newDesktop(t)
	d.env = append(d.env, "FYNE_SCALE=2")
	d.save(filepath.Join(d.home, "targets.sdf"), targets)
	d.save(d.configPath("gui.config"), `<window><width>600</width><height>400</height></window>
		<plugin filename="MinimalScene"><camera_pose>0 -2 1 0 0 0</camera_pose></plugin><plugin filename="GzSceneManager"/>`)
	d.start("targets.sdf")
	// A ball of radius 0.3 at a distance of 1 spans tan(asin(0.3)) of the 1200 pixels.
	wantWidth := int(1200 * math.Tan(math.Asin(0.3)))
	s := d.waitFor("the ball", func(s screen) bool {
		return near(s.outline(blue, s.bounds).Size(), image.Pt(wantWidth, wantWidth))
	})

	// In a picture that was doubled, the rim would pass each pair of rows at the same column.
	ball, steps := s.outline(blue, s.bounds), [2]int{}
	rim := func(y int) int { return s.outline(blue, image.Rect(ball.Min.X, y, ball.Max.X, y+1)).Min.X }
	for y := ball.Min.Y + 20; y < ball.Min.Y+80; y++ {
		if rim(y)-rim(y+1) == 1 {
			steps[y%2]++
		}
	}
	if min(steps[0], steps[1]) < 8 {
		t.Errorf("the rim takes %v steps of one pixel on even and odd rows", steps)
	}
}

func TestTheViewIsDrawnWithoutEGL(t *testing.T) {
	d := newDesktop(t)
	d.env = append(d.env, "__EGL_VENDOR_LIBRARY_FILENAMES="+filepath.Join(d.home, "none.json"))
	d.openTargets()
	d.press("ctrl+q")
	d.wantExit(0)
}
