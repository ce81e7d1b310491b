// Package bodytest makes small worlds of free bodies, for the tests of systems that push them about.
package bodytest

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/internal/rigtest"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/spatial"
)

// Weightless switches a world's gravity off.
const Weightless = "<gravity>0 0 0</gravity>"

// World is a running world.
type World struct {
	*servertest.Fixture
	t testing.TB
}

// Start loads a world with the given children.
func Start(t testing.TB, children ...string) *World {
	t.Helper()
	return &World{servertest.Start(t, server.Config{SDF: servertest.World(strings.Join(children, ""))}), t}
}

// Plugin returns a <plugin> element. Each parameter is "name=text", or else XML.
func Plugin(library, name string, params ...string) string {
	return rigtest.Plugin(library, name, Elements(params...))
}

// Elements turns each "name=text" into an element, and keeps what is XML already.
func Elements(params ...string) (xml string) {
	for _, param := range params {
		if name, text, ok := strings.Cut(param, "="); ok && !strings.Contains(name, "<") {
			param = "<" + name + ">" + text + "</" + name + ">"
		}
		xml += param
	}
	return xml
}

// Model returns a <model>. Its pose may leave the rotation out.
func Model(name, pose string, children ...string) string {
	if len(strings.Fields(pose)) == 3 {
		pose += " 0 0 0"
	}
	return fmt.Sprintf(`<model name=%q><pose>%s</pose>%s</model>`, name, pose, Elements(children...))
}

// Link returns a <link> whose moments of inertia are all 1.
func Link(name string, mass float64, children ...string) string {
	return fmt.Sprintf(`<link name=%q><inertial><mass>%g</mass></inertial>%s</link>`, name, mass, Elements(children...))
}

// Collision returns a <collision> called "c" with a shape, such as ("box", "size=1 1 1").
func Collision(shape string, params ...string) string {
	return `<collision name="c">` + Elements("geometry="+Elements(shape+"="+Elements(params...))) + `</collision>`
}

// Hinge returns a revolute joint.
func Hinge(name, parent, child, axis string) string {
	return fmt.Sprintf(`<joint name=%q type="revolute">%s</joint>`, name, Elements("parent="+parent, "child="+child, "axis="+Elements("xyz="+axis)))
}

// Velocity returns that of a link, by its scoped name.
func (w *World) Velocity(link string) spatial.Twist {
	w.t.Helper()
	return component.Velocity.Of(w.View(), w.Entity(link))
}

// Near fails unless a number is within a tolerance of what is wanted.
func (w *World) Near(what string, got, want, tolerance float64) {
	w.t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		w.t.Errorf("at %v %s is %.9g, want %.9g", w.SimTime(), what, got, want)
	}
}

// NearVec is [World.Near] for a vector.
func (w *World) NearVec(what string, got, want spatial.Vec3, tolerance float64) {
	w.t.Helper()
	if !(got.Sub(want).Length() <= tolerance) {
		w.t.Errorf("at %v %s is %.9g, want %.9g", w.SimTime(), what, got, want)
	}
}

// ExpectCleanReset fails unless a command changes where a link goes, and after a
// reset the link goes as it first did. The world must be fresh.
func (w *World) ExpectCleanReset(link, topic, text string) {
	w.t.Helper()
	run := func(commanded bool) spatial.Pose {
		if commanded {
			w.Publish(topic, text)
		}
		w.Step(150)
		defer w.Reset()
		return w.Pose(link)
	}
	idle, commanded := run(false), run(true)
	if idleAgain, commandedAgain := run(false), run(true); idle == commanded || idleAgain != idle || commandedAgain != commanded {
		w.t.Errorf("got %v and then %v when idle, %v and then %v when commanded", idle, idleAgain, commanded, commandedAgain)
	}
}

// ExpectNoAllocation fails if warm steps allocate.
func (w *World) ExpectNoAllocation() {
	w.t.Helper()
	if got := testing.AllocsPerRun(5, func() { w.Step(10) }); got != 0 {
		w.t.Errorf("%g allocations in 10 warm steps", got)
	}
}
