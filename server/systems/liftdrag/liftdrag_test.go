package liftdrag_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/pergola-sim/pergola/server/internal/bodytest"
	"github.com/pergola-sim/pergola/server/spatial"
)

// The air comes at 10 m/s from ahead, so with a density of 2 the load on 1 m² is 100 N.
const load = 100.0

// blow returns the force and torque on a wing, in the first step.
func blow(t *testing.T, wind, pose, library, name string, params ...string) (*bodytest.World, spatial.Wrench) {
	t.Helper()
	plugin := bodytest.Plugin(library, name, append(params, "link_name=l", "air_density=2")...)
	w := bodytest.Start(t, bodytest.Weightless, "<wind><linear_velocity>"+wind+"</linear_velocity></wind>",
		bodytest.Model("m", pose, bodytest.Link("l", 1), plugin))
	w.Step(1)
	velocity := w.Velocity("m::l")
	return w, spatial.Wrench{Force: velocity.Linear.Scale(1000), Torque: velocity.Angular.Scale(1000)}
}

func TestAerofoilFollowsItsCurves(t *testing.T) {
	curves := []string{"cla=4", "cda=0.5", "cma=0.2", "alpha_stall=0.3", "cla_stall=-2", "cda_stall=1", "cma_stall=-0.1"}
	for _, c := range []struct{ alpha, lift, drag, moment float64 }{
		{0, 0, 0, 0}, {0.1, 0.4, 0.05, 0.02}, {-0.1, -0.4, 0.05, -0.02},
		{0.5, 0.8, 0.35, 0.04}, {-0.5, -0.8, 0.35, -0.04}, {1.3, 0, 1.15, 0},
	} {
		w, got := blow(t, "-10 0 0", fmt.Sprint("0 0 0 0 ", -c.alpha, " 0"), "lift-drag", "LiftDrag", curves...)
		w.NearVec(fmt.Sprint("the force at ", c.alpha), got.Force, spatial.V(-c.drag, 0, c.lift).Scale(load), 1e-3)
		w.NearVec(fmt.Sprint("the torque at ", c.alpha), got.Torque, spatial.V(0, -c.moment*load, 0), 1e-3)
		w.ExpectNoAllocation()
		w.Expect()
	}
}

func TestAerofoilOptions(t *testing.T) {
	for _, c := range []struct {
		wind, param   string
		force, torque spatial.Vec3
	}{
		{"-10 0 0", "cp=0 2 0", spatial.V(0, 0, 10), spatial.V(20, 0, 0)},
		{"-10 10 0", "", spatial.V(0, 0, 5), spatial.Vec3{}}, // swept by 45 degrees
		{"10 0 0", "", spatial.Vec3{}, spatial.Vec3{}},
		{"10 0 0", "reversible=true", spatial.V(0, 0, -10), spatial.Vec3{}},
		{"-10 0 0", "radial_symmetry=true", spatial.Vec3{}, spatial.Vec3{}},
	} {
		w, got := blow(t, c.wind, "0 0 0", "lift-drag", "LiftDrag", "a0=0.1", "cda=0", c.param)
		w.NearVec("the force with "+c.param, got.Force, c.force, 1e-3)
		w.NearVec("the torque with "+c.param, got.Torque, c.torque, 1e-3)
	}
}

func TestAircraftHasInducedDragAndPitchStiffness(t *testing.T) {
	const alpha = 0.05
	w, got := blow(t, "-10 0 0", fmt.Sprint("0 0 0 0 ", -alpha, " 0"), "advanced-lift-drag", "AdvancedLiftDrag",
		"AR=4", "eff=0.8", "CL0=0.1", "CLa=5", "CD0=0.02", "Cem0=0.01", "Cema=-1")
	const lift, chord = 0.1 + 5*alpha, 0.5
	w.NearVec("the force", got.Force, spatial.V(-0.02-lift*lift/(math.Pi*4*0.8), 0, lift).Scale(load), 1e-3)
	w.NearVec("the torque", got.Torque, spatial.V(0, -(0.01-alpha)*chord*load, 0), 1e-3)
	w.ExpectNoAllocation()
	w.Expect()
}

func TestStalledAircraftIsAFlatPlate(t *testing.T) {
	w, got := blow(t, "0 0 10", "0 0 0", "advanced-lift-drag", "AdvancedLiftDrag", "AR=4", "eff=0.8", "CLa=5", "alpha_stall=0.2")
	w.NearVec("the force", got.Force, spatial.V(0, 0, load*2/(1+math.Exp(-0.224-0.115*4))), 1e-3)
}

func TestMistakesAreReported(t *testing.T) {
	w, _ := blow(t, "0 0 0", "0 0 0", "lift-drag", "LiftDrag", "forward=0 0 2")
	w.Expect("do not span a plane")
	w, _ = blow(t, "0 0 0", "0 0 0", "lift-drag", "LiftDrag", "control_joint_name=flap")
	w.Expect(`has no joint "flap"`)
	w, _ = blow(t, "0 0 0", "0 0 0", "advanced-lift-drag", "AdvancedLiftDrag", "AR=4", "eff=1", "a0=1", "num_ctrl_surfaces=2")
	w.Expect("is 2 but 0 are described", "<a0> has no effect")
}
