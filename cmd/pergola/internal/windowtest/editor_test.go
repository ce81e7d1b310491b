package windowtest

import (
	"context"
	"fmt"
	"image"
	"math"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/transport"
)

// A gizmo's measures, in pixels.
const (
	armLength  = 96
	ringRadius = 78
)

var (
	// litHandle is the yellow of a handle under the pointer, or of the hand's arrow.
	litHandle = hue(func(r, g, b int) bool { return r > 170 && 100*g > 80*r && 100*g < 90*r && b < 70 })
	coloured  = hue(func(r, g, b int) bool { return !grey(r, g, b) })
	// These two hold in the shade as well.
	reddish = hue(func(r, g, b int) bool { return r > 20+max(g, b) })
	green   = hue(func(r, g, b int) bool { return g > 20+max(r, b) })
	// beyondView holds the panels, and the pop-ups that they open.
	beyondView = image.Rect(view.Max.X, view.Min.Y, 1200, view.Max.Y)
)

// editor works the window's tools, and asks its server what has come of that.
type editor struct {
	*desktop
	node *transport.Node
	// texts holds the world's text before the first step, and after each.
	texts []string
}

// edit joins the partition of a window whose world is named "lab".
func (d *desktop) edit() *editor {
	d.Helper()
	bus := transport.NewBus()
	d.Cleanup(bus.Close)
	bus.JoinNetwork(func(name string) string {
		for _, variable := range d.env {
			if value, found := strings.CutPrefix(variable, name+"="); found {
				return value
			}
		}
		return ""
	})
	e := &editor{desktop: d, node: bus.NewNodeWithInbox(transport.NewInbox())}
	e.texts = []string{e.worldText()}
	return e
}

func ask[Reply proto.Message](e *editor, service string, request proto.Message) (reply Reply) {
	e.Helper()
	e.waitUntil("an answer from "+service, func() bool {
		ctx, stop := context.WithTimeout(e.Context(), 5*time.Second)
		defer stop()
		var err error
		reply, err = transport.Call[Reply](ctx, e.node, "/world/lab/"+service, request)
		return err == nil
	})
	return reply
}

func (e *editor) worldText() string {
	e.Helper()
	return ask[*msgs.StringMsg](e, "generate_world_sdf", &msgs.SdfGeneratorConfig{}).GetData()
}

func (e *editor) waitForSteps(count int) (history *msgs.EditHistory) {
	e.Helper()
	e.waitUntil(fmt.Sprint(count, " steps in the history"), func() bool {
		history = ask[*msgs.EditReply](e, "edit", &msgs.EditRequest{Action: msgs.EditRequest_QUERY}).GetHistory()
		return int(history.GetUndoSteps()) == count
	})
	return history
}

// took waits for one more step, whose label has a word in it.
func (e *editor) took(word string) {
	e.Helper()
	if label := e.waitForSteps(len(e.texts)).GetUndo(); !strings.Contains(strings.ToLower(label), word) {
		e.Fatalf("step %d is %q, want %q; the screen is in %s", len(e.texts), label, word, e.keepScreen())
	}
	e.texts = append(e.texts, e.worldText())
}

func around(at image.Point, reach int) image.Rectangle { return image.Rectangle{at, at}.Inset(-reach) }

// fromCentre returns the point of a gizmo that is some pixels along a direction.
func fromCentre(centre, direction spatial.Vec3, pixels float64) spatial.Vec3 {
	return centre.AddScaled(direction, pixels*camera.Inverse().Apply(centre).X/focalLength)
}

// setDown inserts the nth shape of the toolbar on the ground.
func (e *editor) setDown(n int, spot spatial.Vec3) {
	e.Helper()
	const buttonSpacing = 48
	button := boxButton.Add(image.Pt(n*buttonSpacing, 0))
	e.click(middle(button))
	at := project(spot)
	e.waitFor("the shape's button to be marked", func(s screen) bool { return !s.fills(grey, button) })
	e.moveTo(at)
	e.waitFor("the ghost", func(s screen) bool {
		return s.shows(coloured, around(project(spot.Add(inTheAir)), 5))
	})
	e.xdotool("keydown", "shift", "click", 1, "keyup", "shift")
	e.took("insert")
}

// takeTool presses a tool's key once the window shows the selection at a place.
func (e *editor) takeTool(key string, centre spatial.Vec3) {
	e.Helper()
	e.press("t")
	e.waitFor(fmt.Sprint("a gizmo at ", centre), func(s screen) bool { return s.shows(white, around(project(centre), 3)) })
	e.press(key)
}

// pull drags with Ctrl, so that what it does is snapped and a pixel or two make no difference.
func (e *editor) pull(word string, from, to image.Point) {
	e.Helper()
	e.xdotool("keydown", "ctrl")
	e.drag(1, from, to.Sub(from))
	e.xdotool("keyup", "ctrl")
	e.took(word)
}

// pullHandle first sees that there is a handle, which lights up.
func (e *editor) pullHandle(word string, from, to spatial.Vec3) {
	e.Helper()
	e.moveTo(project(from))
	e.waitFor("the handle to light up", func(s screen) bool { return s.shows(litHandle, around(project(from), 6)) })
	e.pull(word, project(from), project(to))
}

func (e *editor) raise(centre spatial.Vec3, metres float64) {
	e.Helper()
	up := spatial.V(0, 0, 1)
	e.takeTool("t", centre)
	handle := fromCentre(centre, up, 0.7*armLength)
	e.pullHandle("move", handle, handle.AddScaled(up, metres))
}

func (e *editor) stretch(centre, axis spatial.Vec3, factor float64) {
	e.Helper()
	e.takeTool("s", centre)
	e.pullHandle("resize", fromCentre(centre, axis, armLength), fromCentre(centre, axis, factor*armLength))
}

// roll turns the selection about X.
func (e *editor) roll(centre spatial.Vec3, angle float64) {
	e.Helper()
	e.takeTool("r", centre)
	on := func(angle float64) spatial.Vec3 {
		return fromCentre(centre, spatial.V(0, math.Cos(angle), math.Sin(angle)), ringRadius)
	}
	e.pullHandle("rotate", on(math.Pi/4), on(math.Pi/4+angle))
}

// clickPatch waits for a patch of a colour beside the view, wherever it is, and clicks the uppermost.
func (e *editor) clickPatch(what string, is hue) {
	e.Helper()
	const side = 8
	var patch image.Rectangle
	e.waitFor(what, func(s screen) bool {
		area := s.outline(is, beyondView)
		for y := area.Min.Y; y <= area.Max.Y-side; y++ {
			for x := area.Min.X; x <= area.Max.X-side; x++ {
				if patch = image.Rect(x, y, x+side, y+side); is(s.rgb(x, y)) {
					if _, count := s.find(is, patch); count == side*side {
						return true
					}
				}
			}
		}
		return false
	})
	e.click(middle(patch))
}

// recolour opens the inspector's swatch, and takes one of the picker's presets.
func (e *editor) recolour(from, to int) {
	e.Helper()
	e.clickPatch("the inspector's swatch", exactly(from))
	e.clickPatch("the picker's preset", exactly(to))
	e.took("colour")
	e.press("Escape")
}
