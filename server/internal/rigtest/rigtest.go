// Package rigtest is a test rig for the systems that drive joints.
package rigtest

import (
	"fmt"
	"math"
	"testing"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/internal/servertest"
)

// Mass is that of each of the rig's links, in kilograms.
const Mass = 2.0

// Rig is a world with one model, "rig". Its joints "x" and "y" slide level, "z" slides
// upright, "cross" is a balanced universal joint, "weld" is fixed, and "inner::x"
// slides in a nested model. Each holds a link of its own to the world.
type Rig struct {
	*servertest.Fixture
	t testing.TB
}

// Plugin returns a <plugin> element for the system of a library, such as "joint-controller".
func Plugin(library, name, params string) string {
	return fmt.Sprintf(`<plugin filename="gz-sim-%s-system" name="gz::sim::systems::%s">%s</plugin>`, library, name, params)
}

// Start loads the rig with some plugins, which start on line 2.
func Start(t testing.TB, plugins string) *Rig {
	t.Helper()
	const level, upright = "<axis><xyz>1 0 0</xyz></axis>", "<axis><xyz>0 0 1</xyz></axis>"
	model := `<model name="rig">` +
		joint("x", "prismatic", level) + joint("y", "prismatic", level) + joint("z", "prismatic", upright) +
		joint("cross", "universal", level+"<axis2><xyz>0 1 0</xyz></axis2>") + joint("weld", "fixed", "") +
		`<model name="inner">` + joint("x", "prismatic", level) + "</model>\n" + plugins + "</model>"
	return &Rig{servertest.Start(t, server.Config{SDF: servertest.World(model)}), t}
}

func joint(name, kind, axes string) string {
	return fmt.Sprintf(`<link name="%[1]s_link"><inertial><mass>%[4]g</mass></inertial></link>`+
		`<joint name="%[1]s" type="%[2]s"><parent>world</parent><child>%[1]s_link</child>%[3]s</joint>`, name, kind, axes, Mass)
}

// State returns the state of one of the rig's joints.
func (r *Rig) State(joint string) component.JointMotion {
	r.t.Helper()
	return component.JointState.Of(r.View(), r.Entity("rig::"+joint))
}

// ExpectSpeed fails unless a joint's first axis has a speed.
func (r *Rig) ExpectSpeed(joint string, want, tolerance float64) {
	r.t.Helper()
	if got := r.State(joint).Velocity[0]; !(math.Abs(got-want) <= tolerance) {
		r.t.Errorf("at %v the speed of %s is %.9g, want %.9g", r.SimTime(), joint, got, want)
	}
}

// ExpectPosition fails unless a joint's first axis has a position.
func (r *Rig) ExpectPosition(joint string, want, tolerance float64) {
	r.t.Helper()
	if got := r.State(joint).Position[0]; !(math.Abs(got-want) <= tolerance) {
		r.t.Errorf("at %v the position of %s is %.9g, want %.9g", r.SimTime(), joint, got, want)
	}
}

// ExpectCleanReset fails unless a run after a command and a reset is the first run
// again, as seen at joint "x". The command must make a difference.
func (r *Rig) ExpectCleanReset(topic, text string) {
	r.t.Helper()
	run := func() component.JointMotion {
		r.Step(200)
		return r.State("x")
	}
	first := run()
	r.Reset()
	r.Publish(topic, text)
	commanded := run()
	r.Reset()
	if again := run(); again != first || commanded == first {
		r.t.Errorf("got %v at first, %v with a command, and %v after a reset", first, commanded, again)
	}
}

// ExpectNoAllocation fails if warm steps allocate.
func (r *Rig) ExpectNoAllocation() {
	r.t.Helper()
	if got := testing.AllocsPerRun(5, func() { r.Step(10) }); got != 0 {
		r.t.Errorf("%g allocations in 10 warm steps", got)
	}
}
