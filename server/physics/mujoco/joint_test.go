package mujoco_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/physics/mujoco"
	"github.com/pergola-sim/pergola/server/physics/rigid"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// addRandomTree adds bodies 1 to 5 and joints 12 to 15, about half of which point towards the root.
func addRandomTree(w *world, seed uint64) {
	random := rand.New(rand.NewPCG(seed, 1))
	vector := func() spatial.Vec3 { return v(random.Float64()-0.5, random.Float64()-0.5, random.Float64()-0.5) }
	pose := func() spatial.Pose {
		return spatial.Pose{Position: vector(), Rotation: spatial.AxisAngle(vector().Normalized(), 3*random.Float64())}
	}
	kinds := []sdf.JointType{sdf.Revolute, sdf.Prismatic, sdf.Screw, sdf.Universal, sdf.Ball, sdf.Fixed}
	for id := physics.ID(1); id <= 5; id++ {
		inertia := spatial.Diagonal(vector().Scale(0.3).Add(v(0.5, 0.5, 0.5)))
		if id%2 == 0 {
			inertia = inertia.Rotated(pose().Rotation)
		}
		w.add(physics.Body{ID: id, Pose: pose(), NoGravity: id == 3, Inertial: sdf.Inertial{Mass: 1 + random.Float64(), Pose: pose(), Inertia: inertia}})
		if id == 1 && seed%2 == 0 {
			continue
		}
		j := hinge(10+id, physics.ID(random.IntN(int(id))), id, vector().Normalized())
		if id > 1 {
			if j.Parent = max(1, j.Parent); random.IntN(2) == 0 {
				j.Parent, j.Child = j.Child, j.Parent
			}
		}
		j.Type, j.Pose, j.ThreadPitch = kinds[random.IntN(len(kinds))], pose(), 0.5
		j.Axes[1].Direction = j.Axes[0].Direction.Cross(vector()).Normalized()
		j.Axes[0].Damping, j.Axes[0].SpringStiffness, j.Axes[1].Damping = 1, 5, 0.5
		if j.Type != sdf.Fixed {
			j.Position[0] = random.Float64()
		}
		w.must(w.AddJoint(j))
	}
}

func TestRandomTreesMoveAsInTheDefaultEngine(t *testing.T) {
	for seed := range uint64(24) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			got, want := newWorld(t, mujoco.New), newWorld(t, rigid.New)
			for _, w := range []*world{got, want} {
				addRandomTree(w, seed)
				// A fixed joint refuses commands, and a tree that is held refuses a velocity, in both engines.
				push := func() {
					w.must(w.ApplyWrench(4, spatial.Wrench{Force: v(3, -2, 1), Torque: v(0.5, 1, 0)}))
					_ = w.CommandJoint(13, 0, physics.Force, 2)
				}
				w.run(100, push)
				w.add(cube(50, 100, 0, 0)) // MuJoCo's model is made anew.
				w.run(50, push)
				w.must(w.Move([]physics.ID{2}, spatial.Pose{Position: v(1, 2, 3), Rotation: spatial.RPY(0.3, 0.2, 1)}))
				_ = w.CommandJoint(14, 0, physics.ResetPosition, 0.4)
				_ = w.CommandJoint(12, 0, physics.ResetVelocity, 0.7)
				_ = w.SetVelocity(3, spatial.Twist{Linear: v(1, 0, 0), Angular: v(0, 0.5, 0.2)})
				w.run(50, push)
			}
			for id := physics.ID(1); id <= 5; id++ {
				a, b := got.body(id), want.body(id)
				got.nearVector(fmt.Sprint("position of ", id), a.Pose.Position, b.Pose.Position, 2e-3)
				got.near(fmt.Sprint("turn of ", id), a.Pose.Rotation.Inverse().Mul(b.Pose.Rotation).Angle(), 0, 2e-3)
				got.nearVector(fmt.Sprint("velocity of ", id), a.Velocity.Linear, b.Velocity.Linear, 0.01)
				got.nearVector(fmt.Sprint("spin of ", id), a.Velocity.Angular, b.Velocity.Angular, 0.01)
				p, q := got.joint(10+id), want.joint(10+id)
				for i := range p.Position {
					got.near(fmt.Sprint("position of ", 10+id), p.Position[i], q.Position[i], 2e-3)
					got.near(fmt.Sprint("speed of ", 10+id), p.Velocity[i], q.Velocity[i], 0.01)
				}
				f, _ := got.JointWrench(10 + id)
				g, _ := want.JointWrench(10 + id)
				got.nearVector(fmt.Sprint("force in ", 10+id), f.Force, g.Force, 0.05+0.01*g.Force.Length())
				got.nearVector(fmt.Sprint("torque in ", 10+id), f.Torque, g.Torque, 0.05+0.01*g.Torque.Length())
			}
		})
	}
}

func TestReadingAWrenchChangesNothing(t *testing.T) {
	read, unread := newWorld(t, mujoco.New), newWorld(t, mujoco.New)
	addRandomTree(read, 3)
	addRandomTree(unread, 3)
	read.run(50, func() { read.JointWrench(12) })
	if unread.run(50); read.body(5) != unread.body(5) {
		t.Errorf("got %v, want %v", read.body(5), unread.body(5))
	}
}

func TestAServoKeepsToItsLimits(t *testing.T) {
	w := newWorld(t, mujoco.New)
	w.add(cube(1, 0, 0, 0))
	lift := hinge(2, physics.World, 1, v(0, 0, 1))
	lift.Type, lift.Axes[0].Upper, lift.Axes[0].Velocity = sdf.Prismatic, 0.2, 0.5
	w.must(w.AddJoint(lift))
	up := func() { w.must(w.CommandJoint(2, 0, physics.Velocity, 3)) }
	w.run(100, up)
	w.near("the speed", w.joint(2).Velocity[0], 0.5, 1e-4)
	w.run(100)
	w.near("the height with no command", w.joint(2).Position[0], 0.05, 1e-4)
	wrench, _ := w.JointWrench(2)
	w.nearVector("the force that holds it", wrench.Force, v(0, 0, 2*gravity), 1e-3)
	w.run(500, up)
	w.near("the height at the limit", w.joint(2).Position[0], 0.2, 1e-4)

	lift.Axes[0].Effort = gravity // Half its weight.
	w.must(w.UpdateJoint(2, lift.Axes))
	w.run(50, up)
	w.near("the speed of a weak motor", w.joint(2).Velocity[0], -gravity/2*0.05, 1e-4)
	w.must(w.CommandJoint(2, 0, physics.Force, 0))
	w.run(200)
	w.near("the speed of a fall", w.joint(2).Velocity[0], -0.5, 1e-4)

	lift.Axes[0].Lower = 0.05
	w.must(w.UpdateJoint(2, lift.Axes))
	w.run(300)
	w.near("the height at a new limit", w.joint(2).Position[0], 0.05, 1e-4)
}

func TestMimicAndGearbox(t *testing.T) {
	w := newWorld(t, mujoco.New)
	w.add(cube(1, 0, 0, 0), cube(2, 1, 0, 0), cube(3, 2, 0, 0))
	follower, gearbox := hinge(12, physics.World, 2, v(0, 0, 1)), hinge(14, 1, 3, v(0, 0, 1))
	follower.Leaders[0], follower.Axes[0].Mimic = 11, sdf.Mimic{Multiplier: 2, Offset: 0.1, Reference: 0.05}
	gearbox.Type, gearbox.GearboxRatio, gearbox.Axes[1].Direction = sdf.Gearbox, 3, v(0, 0, 1)
	for _, j := range []physics.Joint{follower, gearbox, hinge(11, physics.World, 1, v(0, 0, 1)), hinge(13, physics.World, 3, v(0, 0, -1))} {
		w.must(w.AddJoint(j))
	}
	w.run(500, func() { w.must(w.CommandJoint(11, 0, physics.Velocity, 1)) })
	w.near("the follower's position", w.joint(12).Position[0], 1, 1e-3)
	w.nearVector("the gear's spin", w.body(3).Velocity.Angular, v(0, 0, -3), 1e-3)

	w.RemoveJoint(13)
	if w.run(1); len(w.problems) != 1 || !strings.Contains(w.problems.Error(), "the gearbox is not loaded") {
		t.Errorf("a gear with no hinge gives the problems:\n%v", w.problems)
	}
	w.problems = nil
}

func TestALoopSwingsAsInTheDefaultEngine(t *testing.T) {
	for _, closing := range []sdf.JointType{sdf.Revolute, sdf.Ball} {
		got, want := newWorld(t, mujoco.New), newWorld(t, rigid.New)
		for _, w := range []*world{got, want} {
			w.add(cube(1, 0.3, 0, -0.4), cube(2, 1.3, 0, -0.4), cube(3, 1.1, 0, -0.8))
			for i, c := range []struct {
				parent, child physics.ID
				at            spatial.Pose
			}{{0, 1, spatial.At(-0.3, 0, 0.4)}, {0, 2, spatial.At(-0.3, 0, 0.4)}, {1, 3, spatial.At(-0.5, 0, 0)}, {2, 3, spatial.At(0.5, 0, 0)}} {
				j := hinge(physics.ID(11+i), c.parent, c.child, v(0, 1, 0))
				if j.Pose = c.at; i == 3 {
					j.Type = closing
				}
				w.must(w.AddJoint(j))
			}
			w.run(800)
		}
		got.nearVector("the seat's position", got.body(3).Pose.Position, want.body(3).Pose.Position, 2e-3)
		got.near("the seat's tilt", got.body(3).Pose.Rotation.Angle(), 0, 1e-4)
	}
}
