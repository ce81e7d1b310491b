package rigid_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// toleratedDebt is the part of its highest kinetic energy by which a tree may be off,
// either way, before the engine corrects it.
const toleratedDebt = 0.005

var treeJoints = []sdf.JointType{sdf.Fixed, sdf.Revolute, sdf.Prismatic, sdf.Screw, sdf.Universal, sdf.Revolute2, sdf.Ball}

// between draws evenly, where rapid's floats would crowd at zero.
func between(t *rapid.T, low, high float64) float64 {
	return low + (high-low)*float64(rapid.Uint32().Draw(t, "number")*2654435761)/math.MaxUint32
}

func within(t *rapid.T, size float64) vec3 {
	return v(between(t, -size, size), between(t, -size, size), between(t, -size, size))
}

func anyPose(t *rapid.T, size float64) spatial.Pose {
	angles := within(t, math.Pi)
	return spatial.Pose{Position: within(t, size), Rotation: spatial.RPY(angles.X, angles.Y, angles.Z)}
}

// growTree adds moving bodies that are joined at random, in either direction.
func (w *world) growTree(t *rapid.T, anchored bool, edit func(*physics.Joint)) {
	for i := range rapid.IntRange(2, 8).Draw(t, "links") {
		size := within(t, 0.2).Add(v(0.35, 0.35, 0.35))
		b := w.add(box(size.X, size.Y, size.Z), between(t, 0.2, 5), anyPose(t, 0.7), shapeless,
			moving(within(t, 1), within(t, 2)), func(b *physics.Body) { b.Inertial.Pose = anyPose(t, 0.1) })
		var parent *physics.Body
		if i > 0 {
			parent = w.bodies[rapid.IntRange(0, i-1).Draw(t, "parent")]
			if rapid.Bool().Draw(t, "reversed") {
				parent, b = b, parent
			}
		} else if !anchored {
			continue
		}
		frame := anyPose(t, 0.7)
		w.join(rapid.SampledFrom(treeJoints).Draw(t, "type"), parent, b, frame.Position, frame.Rotation.Rotate(alongX), edit, func(j *physics.Joint) {
			j.Axes[1].Direction, j.ThreadPitch = frame.Rotation.Rotate(alongY), between(t, -1, 1)
		})
	}
}

// passive returns an edit that gives joints limits, damping and friction, or not.
func passive(t *rapid.T) func(*physics.Joint) {
	return func(j *physics.Joint) {
		for i := range j.Axes {
			if a := &j.Axes[i]; rapid.Bool().Draw(t, "passive") {
				a.Lower, a.Upper, a.Damping, a.Friction = between(t, -1, 0), between(t, 0, 1), between(t, 0, 1), between(t, 0, 0.5)
			}
		}
	}
}

func TestRandomTreeKeepsItsMomentum(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := inSpace(t, awake)
		w.growTree(t, false, passive(t))
		start := w.totals()
		for _, j := range w.joints {
			if j.Type != sdf.Fixed {
				w.drive(j, rapid.SampledFrom([]physics.Command{physics.Force, physics.Velocity}).Draw(t, "command"), between(t, -1, 1))
			}
		}
		w.run(1)
		end := w.totals()
		w.nearVec("momentum", end.linear, start.linear, 1e-9)
		w.nearVec("angular momentum", end.angular, start.angular, 1e-9)
	})
}

func TestRandomTreeNeverGainsEnergy(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := inSpace(t, awake)
		w.growTree(t, rapid.Bool().Draw(t, "anchored"), passive(t))
		start := w.totals().kinetic
		least := start
		for range 60 {
			// One step's error can be larger, when a limit is struck. The next takes it back.
			energy := 0.0
			w.watch(50*step, func() { energy += w.totals().kinetic / 50 })
			if energy > min(start, least+toleratedDebt*start)+(toleratedDebt+1e-3)*start {
				t.Fatalf("the energy, at first %g, rose from %g to %g", start, least, energy)
			}
			least = min(least, energy)
		}
	})
}

func TestRandomTreeWithoutLossesKeepsItsEnergyUnderGravity(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := inAir(t, awake)
		w.growTree(t, true, func(*physics.Joint) {})
		w.run(step)
		start, most, mean := w.totals().energy(), 0.0, 0.0
		w.watch(1, func() {
			now := w.totals()
			// Semi-implicit Euler keeps the energy less half a step's change in the potential.
			most, mean = max(most, now.kinetic), mean+(now.energy()-step/2*gravity*now.linear.Z-start)*step
		})
		w.near("mean change of energy", mean, 0, (toleratedDebt+2e-3)*most+0.02)
	})
}

func TestRandomJointsStayJoined(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := inAir(t, awake)
		w.growTree(t, true, func(j *physics.Joint) {
			if j.Type == sdf.Screw {
				j.Type = sdf.Revolute
			}
		})
		tolerance := 1e-11
		if rapid.Bool().Draw(t, "loop") {
			w.join(sdf.Ball, w.bodies[0], w.bodies[len(w.bodies)-1], within(t, 0.7), alongZ)
			tolerance = 1e-3
		}
		gap := w.widestGap()
		w.watch(0.5, func() {
			if gap() > tolerance {
				t.Fatalf("a joint is %g m apart", gap())
			}
		})
	})
}

// A joint's wrench comes from the bodies' momenta and not from the solver, so its
// part along the axis checks the dynamics from outside.
func TestRandomHingesPassOnlyTheirMotorsTorque(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := inAir(t, awake)
		w.growTree(t, rapid.Bool().Draw(t, "anchored"), func(*physics.Joint) {})
		torques := map[*physics.Joint]float64{}
		for _, j := range w.joints {
			if j.Type == sdf.Revolute {
				torques[j] = between(t, -2, 2)
			}
		}
		w.run(0.01)
		// The wrench is right to first order in the step.
		for j, torque := range torques {
			w.must(w.CommandJoint(j.ID, 0, physics.Force, torque))
		}
		w.Step(1e-8)
		for j, torque := range torques {
			w.near("torque about the axis", w.wrench(j).Torque.Dot(j.Axes[0].Direction), torque, 1e-4)
		}
	})
}

// Edits in any order must neither crash the engine nor break its state.
func TestRandomEdits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := onGround(t, sleepy)
		anyID := func() id { return id(rapid.IntRange(0, int(w.lastID)).Draw(t, "id")) }
		anyBody := func() *physics.Body { return rapid.SampledFrom(w.bodies[1:]).Draw(t, "body") }
		anyMotion := rapid.SampledFrom([]physics.Motion{physics.Dynamic, physics.Dynamic, physics.Dynamic, physics.Static, physics.Kinematic})
		add := func(t *rapid.T) {
			w.add(rapid.SampledFrom(solids(0.4)).Draw(t, "shape"), 1, at(0, 0, 0.5).Mul(anyPose(t, 0.5)), func(b *physics.Body) { b.Motion = anyMotion.Draw(t, "motion") })
		}
		join := func(t *rapid.T) {
			kind := rapid.SampledFrom(append([]sdf.JointType{sdf.Gearbox}, treeJoints...)).Draw(t, "type")
			j := physics.Joint{ID: w.newID(), Type: kind, Parent: anyBody().ID, Child: anyBody().ID, Pose: anyPose(t, 0.3), GearboxRatio: 2}
			j.Axes, j.Leaders[0] = [2]sdf.Axis{sdf.FreeAxis(alongX), sdf.FreeAxis(alongY)}, anyID()+1
			j.Axes[0].Mimic.Multiplier, j.Axes[0].Effort = 1, 10
			_ = w.AddJoint(j)
		}
		// Some of these mechanisms are impossible and blow up, but none may show a bad state.
		advance := func(t *rapid.T) {
			for range 5 {
				for _, s := range w.Step(step).Bodies {
					if now, _ := w.BodyState(s.ID); now != s || !s.Pose.IsFinite() || !s.Velocity.IsFinite() {
						t.Fatalf("body %d was reported as %v, and is %v", s.ID, s, now)
					}
				}
			}
		}
		for range 4 {
			add(t)
		}
		// Many of these are refused, which is as good.
		t.Repeat(map[string]func(*rapid.T){
			"add": add, "join": join, "join more": join,
			"remove": func(*rapid.T) { w.RemoveJoint(anyID()); w.RemoveBody(anyID()) },
			"move":   func(t *rapid.T) { _ = w.Move([]id{anyBody().ID}, anyPose(t, 0.2)) },
			"throw": func(t *rapid.T) {
				_ = w.SetVelocity(anyBody().ID, spatial.Twist{Linear: within(t, 1), Angular: within(t, 1)})
			},
			"command": func(t *rapid.T) {
				_ = w.CommandJoint(anyID(), 0, physics.Command(rapid.IntRange(0, 3).Draw(t, "command")), 1)
			},
			"update": func(t *rapid.T) {
				b := anyBody()
				b.Motion = anyMotion.Draw(t, "motion")
				_ = w.UpdateBody(*b)
			},
			"step": advance,
			"read": func(t *rapid.T) {
				w.Contacts(anyID(), nil)
				if wrench, _ := w.JointWrench(anyID()); !wrench.IsFinite() {
					t.Fatalf("a joint's wrench is %v", wrench)
				}
			},
		})
		advance(t)
	})
}
