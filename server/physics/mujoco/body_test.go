package mujoco_test

import (
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
	"weak"

	"github.com/pergola-sim/pergola/server/mesh"
	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/physics/mujoco"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

func TestContactsCarryTheWeight(t *testing.T) {
	w := onGround(t)
	w.add(cube(1, 0, 0, 0.1))
	w.must(w.SetGravity(v(2, 0, -gravity)))
	w.run(300)
	for shape, c := range map[physics.ID]struct {
		other physics.ID
		sign  float64
	}{1: {ground, 1}, ground: {1, -1}} {
		var total spatial.Vec3
		for _, contact := range w.Contacts(shape, nil) {
			total = total.Add(contact.Force)
			w.nearVector("the normal", contact.Normal, v(0, 0, c.sign), 1e-9)
			if contact.Other != c.other || contact.Depth <= 0 || contact.Depth > 1e-4 {
				t.Errorf("shape %d has the contact %+v", shape, contact)
			}
		}
		w.nearVector("the force", total, v(-4, 0, 2*gravity).Scale(c.sign), 1e-3)
	}
	w.must(w.Move([]physics.ID{ground}, spatial.At(0, 0, -1)))
	if w.run(1); len(w.Contacts(1, nil)) > 0 {
		t.Error("the contacts outlast the ground")
	}
}

func TestSurfacesCarryWhatLiesOnThem(t *testing.T) {
	slab := sdf.Geometry{Shape: sdf.Box, Size: v(4, 4, 0.2)}
	for name, drive := range map[string]func(w *world, b physics.Body){
		"conveyor": func(w *world, b physics.Body) {
			b.Shapes[0].SurfaceVelocity = v(0.5, 0, 0)
			w.must(w.UpdateBody(b))
		},
		"track": func(w *world, _ physics.Body) {
			w.must(w.CommandTrack(1, physics.Track{Axle: v(0, 1, 0), Speed: 0.5}))
		},
		"kinematic": func(w *world, b physics.Body) {
			b.Motion = physics.Kinematic
			w.must(w.UpdateBody(b))
			w.must(w.SetVelocity(1, spatial.Twist{Linear: v(0.5, 0, 0)}))
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, mujoco.New)
			w.add(fixed(1, slab), cube(2, 0, 0, 0.2))
			w.run(600, func() { drive(w, fixed(1, slab)) })
			w.nearVector("the load's velocity", w.body(2).Velocity.Linear, v(0.5, 0, 0), 1e-3)
			if name == "kinematic" {
				w.nearVector("the slab's position", w.body(1).Pose.Position, v(0.3, 0, 0), 1e-9)
			}
		})
	}
}

func triangles(corners ...spatial.Vec3) sdf.Geometry {
	part := mesh.Part{Positions: corners}
	for i := range corners {
		part.Indices = append(part.Indices, uint32(i))
	}
	return sdf.Geometry{Shape: sdf.Mesh, Mesh: &mesh.Mesh{Parts: []mesh.Part{part}}, Scale: v(1, 1, 1)}
}

func TestTheMeshOfARemovedBodyIsFreed(t *testing.T) {
	w := newWorld(t, mujoco.New)
	sheet := func() weak.Pointer[mesh.Mesh] {
		geometry := triangles(v(-5, -5, 1), v(9, -5, 1), v(2, 9, 1))
		w.add(fixed(ground, geometry))
		return weak.Make(geometry.Mesh)
	}()
	w.run(1)
	w.RemoveBody(ground)
	w.run(1)
	if runtime.GC(); sheet.Value() != nil {
		t.Error("the engine still holds the mesh")
	}
}

func TestABallRestsOnTerrainAndOnAFlatMesh(t *testing.T) {
	// Only the cell at +X and -Y is level at a height of 1.
	terrain := &mesh.Heightmap{Columns: 4, Rows: 3, Heights: []float32{0, 0, 0.5, 0.5, 0, 0, 0.5, 0.5, 0, 0, 0, 1}}
	for name, geometry := range map[string]sdf.Geometry{
		"terrain": {Shape: sdf.Heightmap, Heightmap: terrain, Size: v(6, 4, 2)},
		"mesh":    triangles(v(-5, -5, 1), v(9, -5, 1), v(2, 9, 1)),
	} {
		w := newWorld(t, mujoco.New)
		ball := cube(2, 2.2, -1.4, 1.15)
		ball.Shapes[0].Geometry = sdf.Geometry{Shape: sdf.Sphere, Radius: 0.1}
		w.add(fixed(1, geometry), ball)
		w.run(500)
		w.nearVector("the ball on the "+name, w.body(2).Pose.Position, v(2.2, -1.4, 1.1), 2e-3)
	}
}

func TestWhatMuJoCoRefusesLeavesTheRestRunning(t *testing.T) {
	w := onGround(t)
	needle := cube(1, 0, 0, 1)
	needle.Shapes[0].Geometry = triangles(v(0, 0, 0), v(1, 0, 0), v(2, 0, 0))
	w.add(needle, cube(2, 1, 0, 0.3))
	w.run(500)
	w.near("the cube's height", w.body(2).Pose.Position.Z, 0.1, 1e-4)
	if len(w.problems) != 1 || !strings.Contains(w.problems.Error(), "not loaded, as MuJoCo refuses them") {
		t.Errorf("got the problems:\n%v", w.problems)
	}
	w.problems = nil
	w.must(w.UpdateBody(cube(1, 0, 0, 0)))
	w.run(700)
	w.near("the height once mended", w.body(1).Pose.Position.Z, 0.1, 1e-4)
}

func TestABlowUpStopsOnlyItsOwnBody(t *testing.T) {
	w := onGround(t)
	w.add(cube(1, 0, 0, 1), cube(2, 1, 0, 0.1))
	w.run(100)
	before := w.body(1).Pose
	w.must(w.ApplyWrench(1, spatial.Wrench{Force: v(1e308, 1e308, 0), Torque: v(1e308, 0, 0)}))
	if diverged := w.Step(h).Diverged; !slices.Equal(diverged, []physics.ID{1}) || w.body(1).Pose != before {
		t.Errorf("%v blew up, and the body is at %v", diverged, w.body(1).Pose)
	}
	w.run(700)
	w.nearVector("the first cube", w.body(1).Pose.Position, v(0, 0, 0.1), 1e-4)
	w.nearVector("the second cube", w.body(2).Pose.Position, v(1, 0, 0.1), 1e-4)
}

func TestBadInputIsRefused(t *testing.T) {
	w := onGround(t)
	w.add(cube(1, 0, 0, 0.1))
	nan := v(math.NaN(), 0, 0)
	changed := func(change func(*physics.Body)) physics.Body {
		b := cube(2, 0, 0, 1)
		change(&b)
		return b
	}
	for name, err := range map[string]error{
		"id":       w.AddBody(cube(1, 0, 0, 1)),
		"pose":     w.AddBody(changed(func(b *physics.Body) { b.Pose.Position = nan })),
		"mass":     w.AddBody(changed(func(b *physics.Body) { b.Inertial.Mass = -1 })),
		"inertia":  w.AddBody(changed(func(b *physics.Body) { b.Inertial.Inertia.Z.Z = -0.001 })),
		"size":     w.AddBody(changed(func(b *physics.Body) { b.Shapes[0].Geometry.Size = nan })),
		"shape":    w.AddBody(changed(func(b *physics.Body) { b.Shapes[0].Geometry.Shape = `"/><include file="x` })),
		"mu":       w.AddBody(changed(func(b *physics.Body) { b.Shapes[0].Surface.Mu = -1 })),
		"axis":     w.AddJoint(hinge(3, physics.World, 1, nan)),
		"child":    w.AddJoint(hinge(3, 1, 7, v(0, 0, 1))),
		"gravity":  w.SetGravity(nan),
		"velocity": w.SetVelocity(1, spatial.Twist{Linear: nan}),
		"static":   w.SetVelocity(ground, spatial.Twist{Linear: v(1, 0, 0)}),
		"wrench":   w.ApplyWrench(1, spatial.Wrench{Force: nan}),
		"move":     w.Move([]physics.ID{1}, spatial.Pose{Position: nan}),
		"track":    w.CommandTrack(1, physics.Track{Axle: v(0, 1, 0), Speed: math.Inf(1)}),
	} {
		if err == nil {
			t.Errorf("a bad %s is accepted", name)
		}
	}
	w.run(100)
	w.nearVector("the cube", w.body(1).Pose.Position, v(0, 0, 0.1), 1e-4)
}

func TestAPointMassOnAMasslessArmIsASimplePendulum(t *testing.T) {
	w := newWorld(t, mujoco.New)
	arm, bob := cube(1, 0, 0, 0), cube(2, 0.01, 0, -1)
	arm.Inertial.Mass, arm.Inertial.Inertia, bob.Inertial.Inertia = 0, spatial.Mat3{}, spatial.Mat3{}
	w.add(arm, bob)
	weld := hinge(4, 1, 2, v(0, 1, 0))
	weld.Type = sdf.Fixed
	w.must(w.AddJoint(hinge(3, physics.World, 1, v(0, 1, 0))))
	w.must(w.AddJoint(weld))
	w.run(500)
	w.near("the bob's place", w.body(2).Pose.Position.X, 0.01*math.Cos(math.Sqrt(gravity)*0.5), 5e-5)
}

func TestAWarmStepAllocatesNothing(t *testing.T) {
	w := onGround(t)
	w.add(cube(1, 0, 0, 0.1), cube(2, 0, 0, 0.4))
	w.must(w.AddJoint(hinge(3, 1, 2, v(0, 0, 1))))
	var contacts []physics.Contact
	step := func() {
		w.must(w.CommandJoint(3, 0, physics.Velocity, 1))
		w.must(w.ApplyWrench(1, spatial.Wrench{Force: v(1, 0, 0)}))
		w.Step(h)
		contacts = w.Contacts(1, contacts[:0])
		w.JointWrench(3)
	}
	for range 100 {
		step()
	}
	if allocations := testing.AllocsPerRun(50, step); allocations > 0 || len(contacts) == 0 {
		t.Errorf("a step allocates %v times, with %d contacts", allocations, len(contacts))
	}
}
