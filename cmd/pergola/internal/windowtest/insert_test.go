package windowtest

import (
	"image"
	"regexp"
	"testing"

	"github.com/pergola-sim/pergola/server/spatial"
)

var (
	leftSpot, rightSpot = spatial.V(1, 2, 0), spatial.V(1, -2, 0)
	// A box appears a metre above the ground.
	inTheAir, onTheGround = spatial.V(0, 0, 1.5), spatial.V(0, 0, 0.5)
)

// boxAt returns the condition that a box is seen over a spot, and no other near it.
func boxAt(is hue, spot, height spatial.Vec3) func(screen) bool {
	want := boxOutline(spot.Add(height))
	around := image.Rect(want.Min.X-60, stage.Min.Y, want.Max.X+60, stage.Max.Y)
	return func(s screen) bool { return alike(s.outline(is, around), want) }
}

func (d *desktop) insertBox(spot spatial.Vec3) {
	d.Helper()
	d.takeBox()
	d.click(project(spot))
}

func withoutSystem(config, name string) string {
	return regexp.MustCompile(`<plugin[^>]*gz-sim-`+name+`-system[^>]*>`).ReplaceAllString(config, "")
}

func TestABoxFallsOnlyWhilePhysicsIsInServerConfig(t *testing.T) {
	d := newDesktop(t)
	d.open("-v")
	d.insertBox(leftSpot)
	d.waitFor("the first box, in the air", boxAt(orange, leftSpot, inTheAir))
	d.click(middle(playButton))
	d.waitFor("the first box, on the ground", boxAt(orange, leftSpot, onTheGround))
	d.watchWorldPlay("the first box rests", boxAt(orange, leftSpot, onTheGround))

	path := d.configPath("server.config")
	stock := d.read(path)
	d.save(path, withoutSystem(stock, "physics"))
	d.waitForStderr("Removed Physics")
	d.waitFor("the window to say so", func(s screen) bool { return s.shows(warningInk, statusText) && s.shows(warningInk, noticeArea) })
	d.insertBox(rightSpot)
	d.waitFor("the second box, in the air", boxAt(orange, rightSpot, inTheAir))
	d.watchWorldPlay("the second box hangs", boxAt(orange, rightSpot, inTheAir))

	d.save(path, stock)
	d.waitFor("both boxes on the ground, and no warning", func(s screen) bool {
		return boxAt(orange, rightSpot, onTheGround)(s) && boxAt(orange, leftSpot, onTheGround)(s) && !s.shows(warningInk, statusText)
	})
}

func TestTheGhostFollowsTheCursorUntilEscape(t *testing.T) {
	d := newDesktop(t)
	d.open()
	d.takeBox()
	for _, spot := range []spatial.Vec3{leftSpot, rightSpot} {
		d.moveTo(project(spot))
		d.waitFor("the ghost over the cursor", boxAt(ghost, spot, inTheAir))
	}
	d.press("Escape")
	d.waitFor("the ghost to go", func(s screen) bool { return !s.shows(ghost, stage) && s.fills(grey, boxButton) })

	d.click(project(rightSpot))
	d.takeBox()
	at := project(leftSpot)
	d.xdotool("keydown", "shift", "mousemove", at.X, at.Y, "click", 1, "keyup", "shift")
	d.waitFor("only the box that was set down with Shift", func(s screen) bool {
		return alike(s.outline(orange, stage), boxOutline(leftSpot.Add(onTheGround)))
	})
}

func TestWithoutUserCommandsAnInsertIsRefusedWithTheReason(t *testing.T) {
	d := newDesktop(t)
	d.open("-v")
	path := d.configPath("server.config")
	d.save(path, withoutSystem(d.read(path), "user-commands"))
	d.waitForStderr("Removed UserCommands")
	d.click(middle(boxButton))
	d.waitForStderr("the box cannot be inserted: the UserCommands system is not running")
	d.waitFor("the refusal", func(s screen) bool { return s.shows(errorInk, view) })
}

func TestSpacePlaysWhenAWidgetHasTheFocus(t *testing.T) {
	d := newDesktop(t)
	d.open()
	d.insertBox(leftSpot)
	before := d.waitFor("the box", boxAt(orange, leftSpot, inTheAir))
	d.xdotool("key", "shift+Tab", "shift+Tab") // Past its search field, the entity tree takes the focus, and would take Space.
	d.waitFor("the focus to show", func(s screen) bool { return s.differs(before, firstEntity) })
	d.press("space")
	d.waitFor("the box to fall", func(s screen) bool { return boxAt(orange, leftSpot, onTheGround)(s) && s.differs(before, simTime) })
}
