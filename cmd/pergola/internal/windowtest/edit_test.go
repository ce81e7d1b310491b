package windowtest

import (
	"image"
	"math"
	"path/filepath"
	"testing"

	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// Where things are while the inspector shows a plain shape.
var (
	sphereButton           = image.Pt(86, 75)
	heightField, tiltField = image.Pt(1160, 122), image.Pt(1095, 149)
	sizeField, colourField = image.Pt(1030, 232), image.Pt(1100, 288)
	bluePreset             = image.Pt(1088, 472)
	// The buttons of the question about unsaved edits.
	dontSaveButton, saveButton = image.Pt(513, 437), image.Rect(650, 425, 665, 450)
)

func (d *desktop) enter(field image.Point, keys ...any) {
	d.click(field)
	d.xdotool(append(append([]any{"key"}, keys...), "Return")...)
}

func (d *desktop) quitWithoutSaving() {
	d.Helper()
	d.press("ctrl+q")
	d.waitFor("the question about unsaved edits", func(s screen) bool { return s.shows(primary, saveButton) })
	d.click(dontSaveButton)
}

func TestWhatIsTypedInTheInspectorIsUndoneRedoneAndSavedOnQuitting(t *testing.T) {
	d := newDesktop(t)
	d.open()
	d.insertBox(leftSpot)
	d.waitFor("the box in the inspector", func(s screen) bool { return s.shows(orange, image.Rect(1000, 280, 1040, 296)) })
	d.enter(sizeField, "3", "Tab", "2", "Tab", "0", "period", "2")
	d.enter(tiltField, "minus", "2", "0")
	d.enter(heightField, "1")
	d.click(colourField)
	d.waitFor("the picker", func(s screen) bool {
		return s.shows(blue, image.Rect(1070, 462, 1100, 480))
	})
	d.click(bluePreset)
	d.press("Escape")
	d.waitFor("a blue ramp", func(s screen) bool { return s.shows(blue, stage) })

	d.click(sphereButton)
	d.waitFor("the sphere's hint", func(s screen) bool { return s.edges(hintStart) > 0 })
	d.click(project(rightSpot))
	right := image.Rect(int(centreX), stage.Min.Y, stage.Max.X, stage.Max.Y)
	left := image.Rect(stage.Min.X, stage.Min.Y, right.Min.X, stage.Max.Y)
	colourful := hue(func(r, g, b int) bool { return max(r, g, b)-min(r, g, b) > 40 })
	d.waitFor("the ball, selected", func(s screen) bool {
		return s.shows(colourful, right) && s.shows(primary, image.Rect(1029, 192, 1055, 214))
	})

	const steps = 8 // two insertions, three sizes, the tilt, the height and the colour
	d.xdotool("key", "--repeat", steps, "ctrl+z")
	d.waitFor("an empty world", func(s screen) bool { return !s.shows(colourful, stage) })
	d.xdotool("key", "--repeat", steps, "ctrl+shift+z")
	built := d.waitFor("both again", func(s screen) bool { return s.shows(blue, left) && s.shows(colourful, right) })

	d.press("ctrl+q")
	d.waitFor("the question about unsaved edits", func(s screen) bool { return s.shows(primary, saveButton) })
	d.press("Return")
	d.waitFor("the question of where", func(s screen) bool {
		return !s.shows(primary, saveButton) && s.shows(primary, image.Rect(600, 440, 760, 520))
	})
	d.press("Return")
	d.wantExit(0)

	document, problems := sdf.Loader{}.Load(filepath.Join(d.home, "world.sdf"))
	d.must(problems.Err())
	ramp := document.World.Models[1]
	if _, pitch, _ := ramp.Pose.Rotation.RPY(); ramp.Links[0].Collisions[0].Geometry.Size != spatial.V(3, 2, 0.2) || math.Abs(pitch+math.Pi/9) > 1e-9 {
		t.Errorf("the ramp was saved as:\n%s", ramp.Element)
	}
	d.open("world.sdf")
	d.waitFor("the same picture", func(s screen) bool {
		return alike(s.outline(blue, left), built.outline(blue, left)) && alike(s.outline(colourful, right), built.outline(colourful, right))
	})
}
