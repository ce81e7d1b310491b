package windowtest

import (
	"image"
	"math"

	"github.com/pergola-sim/pergola/server/spatial"
)

// Where things are in the window of the default gui.config.
var (
	view        = image.Rect(0, 43, 909, 771)
	firstEntity = image.Rect(1100, 456, 1140, 478)
	hintStart   = image.Rect(430, 10, 520, 32)
	statusText  = image.Rect(0, 773, 800, 800)
	noticeArea  = image.Rect(499, 103, 899, 300)
	// stage is the part of the view that no card or notice covers.
	stage    = image.Rect(0, 300, 908, 650)
	gridArea = image.Rect(220, 660, 600, 760)

	// startScreen is a part of its header that holds no words.
	startScreen = image.Rect(330, 170, 520, 195)

	boxButton  = image.Rect(14, 57, 58, 91)
	playButton = image.Rect(20, 707, 64, 751)
	simTime    = image.Rect(630, 686, 750, 708)
	statsCard  = image.Rect(625, 665, 890, 755)

	fileMenu, pluginMenu = image.Pt(66, 21), image.Pt(1150, 21)
)

// The default camera has a field of view of 90 degrees.
var (
	camera      = spatial.Pose{Position: spatial.V(-6, 0, 6), Rotation: spatial.RPY(0, 0.5, 0)}
	focalLength = float64(view.Dx()) / 2
	centreX     = float64(view.Min.X+view.Max.X) / 2
	centreY     = float64(view.Min.Y+view.Max.Y) / 2
)

// project returns the pixel at which the default camera sees a point.
func project(point spatial.Vec3) image.Point {
	seen := camera.Inverse().Apply(point)
	return image.Pt(int(math.Round(centreX-focalLength*seen.Y/seen.X)), int(math.Round(centreY-focalLength*seen.Z/seen.X)))
}

// boxOutline returns the pixels round a box of one metre.
func boxOutline(centre spatial.Vec3) (outline image.Rectangle) {
	outline.Min, outline.Max = project(centre), project(centre)
	for corner := range 8 {
		at := project(centre.Add(spatial.V(float64(corner&1)-0.5, float64(corner>>1&1)-0.5, float64(corner>>2)-0.5)))
		outline = image.Rect(min(outline.Min.X, at.X), min(outline.Min.Y, at.Y), max(outline.Max.X, at.X), max(outline.Max.Y, at.Y))
	}
	return outline
}

func middle(area image.Rectangle) image.Point { return area.Min.Add(area.Max).Div(2) }

func near(a, b image.Point) bool {
	const tolerance = 3 // pixels, for the rounding of a click and for smoothed edges
	return max(a.X-b.X, b.X-a.X, a.Y-b.Y, b.Y-a.Y) <= tolerance
}

func alike(a, b image.Rectangle) bool { return near(a.Min, b.Min) && near(a.Max, b.Max) }

func (d *desktop) moveTo(at image.Point) { d.xdotool("mousemove", at.X, at.Y) }
func (d *desktop) click(at image.Point)  { d.xdotool("mousemove", at.X, at.Y, "click", 1) }
func (d *desktop) press(key string)      { d.xdotool("key", key) }

func (d *desktop) drag(button int, from, by image.Point) {
	half, to := from.Add(by.Div(2)), from.Add(by)
	d.xdotool("mousemove", from.X, from.Y, "mousedown", button, "mousemove", half.X, half.Y, "mousemove", to.X, to.Y, "mouseup", button)
}

// choosePlugin adds or removes the plugin that a search finds.
func (d *desktop) choosePlugin(search string) {
	d.click(pluginMenu)
	d.xdotool("type", search)
	d.press("Return")
}

func (d *desktop) takeBox() {
	d.Helper()
	d.click(middle(boxButton))
	d.waitFor("the box tool and its hint", func(s screen) bool { return !s.fills(grey, boxButton) && s.edges(hintStart) > 0 })
}

// watchWorldPlay checks each screen until the clock has been seen to move a dozen
// times, which takes over a second. A box falls a metre in less than half of that.
func (d *desktop) watchWorldPlay(what string, holds func(screen) bool) {
	d.Helper()
	last := d.screen()
	for range 12 {
		last = d.waitFor("the clock to move", func(s screen) bool { return s.differs(last, simTime) })
		if !holds(last) {
			d.Fatalf("while the world played, it ceased to be true that %s; the screen is in %s", what, d.keepScreen())
		}
	}
}
