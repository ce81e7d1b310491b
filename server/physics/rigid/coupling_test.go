package rigid_test

import (
	"math"
	"testing"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// widestGap returns a function that measures how far the joints that do not slide have come apart.
func (w *world) widestGap() func() float64 {
	pose := func(body id) spatial.Pose {
		if s, found := w.BodyState(body); found {
			return s.Pose
		}
		return spatial.Identity()
	}
	var pins []vec3
	for _, j := range w.joints {
		pins = append(pins, pose(j.Parent).Inverse().Apply(pose(j.Child).Apply(j.Pose.Position)))
	}
	return func() (gap float64) {
		for i, j := range w.joints {
			if j.Type != sdf.Prismatic {
				gap = max(gap, pose(j.Parent).Apply(pins[i]).Sub(pose(j.Child).Apply(j.Pose.Position)).Length())
			}
		}
		return gap
	}
}

func TestFourBarStaysClosed(t *testing.T) {
	for _, driven := range []bool{true, false} {
		w := inAir(t, awake)
		crank := w.addFourBar(0)
		if driven {
			w.drive(crank, physics.Velocity, 6)
		}
		gap, widest, start := w.widestGap(), 0.0, w.totals().energy()
		w.watch(60, func() { widest = max(widest, gap()) })
		w.near("widest gap", widest, 0, 1e-4)
		if driven {
			w.near("turns of the crank", w.angle(crank), 360, 1e-4)
		} else {
			w.near("energy", w.totals().energy(), start, 0.05)
		}
	}
}

func TestFourBarWithARoundedAxisDoesNotBind(t *testing.T) {
	w := inAir(t, awake)
	crank := w.addFourBar(0, axis(func(a *sdf.Axis) { a.Direction = v(0, math.Sin(1.57), math.Cos(1.57)) }))
	crank.Axes[0].Effort = 30
	w.must(w.UpdateJoint(crank.ID, crank.Axes))
	w.drive(crank, physics.Velocity, 3)
	gap, widest := w.widestGap(), 0.0
	w.watch(5, func() { widest = max(widest, gap()) })
	w.near("turns of the crank", w.angle(crank), 15, 0.1)
	w.near("widest gap", widest, 0, 2e-3)
}

// Three rods where two would do make the loops redundant with each other.
func TestSwingOnThreeRodsComesToRest(t *testing.T) {
	w := inAir(t, sleepy)
	down := v(0.5, 0, -math.Sqrt(0.75))
	seat := w.add(box(2, 0.1, 0.1), 1, at(1+down.X, 0, down.Z), shapeless)
	for x := range 3 {
		top := v(float64(x), 0, 0)
		rod := w.add(cube(0.3), 1, at(top.X+down.X/2, 0, down.Z/2), shapeless)
		w.join(sdf.Revolute, nil, rod, top, alongY)
		// The damping is on the joints that close the loops, too.
		w.join(sdf.Revolute, rod, seat, top.Add(down), alongY, damped(4))
	}
	w.run(6)
	w.nearVec("seat", w.position(seat), v(1, 0, -1), 1e-5)
	lift := 0.0
	for i := 1; i < len(w.joints); i += 2 {
		lift += w.wrench(w.joints[i]).Force.Z
	}
	w.near("force of the rods on the seat", lift, gravity, 1e-4)
}

func TestJointThatClosesALoopCanDriveIt(t *testing.T) {
	w := inAir(t, awake)
	crank := w.add(cube(0.2), 1, at(0, 0, 0.15), shapeless)
	rod := w.add(cube(0.2), 1, at(0.2, 0, 0.15), shapeless)
	piston := w.add(cube(0.2), 1, at(0.4, 0, 0), shapeless)
	shaft := w.join(sdf.Revolute, nil, crank, vec3{}, alongY)
	w.join(sdf.Revolute, crank, rod, v(0, 0, 0.3), alongY)
	w.join(sdf.Ball, rod, piston, v(0.4, 0, 0), alongY)
	bore := w.join(sdf.Prismatic, nil, piston, vec3{}, alongX, limited(-1, 0.2))
	w.drive(bore, physics.Velocity, 0.2)
	w.run(2)
	w.nearVec("piston", w.position(piston), v(0.6, 0, 0), 1e-6)
	w.near("sine of the crank's angle", math.Sin(w.angle(shaft)), (0.6*0.6+0.3*0.3-0.5*0.5)/(2*0.6*0.3), 1e-6)
}

// The coupling rod of a locomotive passes through dead centre twice a turn. The
// third crank, off the line of the others, must carry it on the right way.
func TestCoupledCranksPassDeadCentre(t *testing.T) {
	w := inAir(t, awake)
	rod := w.add(box(2, 0.1, 0.1), 3, at(1, 0, 0.3), shapeless)
	var axles []*physics.Joint
	for _, hub := range []vec3{{}, v(2, 0, 0), v(1, 0, 0.5)} {
		wheel := w.add(cylinder(0.4, 0.1), 5, lying(at(hub.X, 0, hub.Z)), shapeless)
		axles = append(axles, w.join(sdf.Revolute, nil, wheel, hub, alongY))
		w.join(sdf.Revolute, wheel, rod, hub.Add(v(0, 0, 0.3)), alongY)
	}
	w.drive(axles[0], physics.Velocity, 5)
	w.run(0.01)
	w.watch(10, func() { w.near("speed of the far axle", w.rate(axles[1]), 5, 0.01) })
	w.near("its angle", w.angle(axles[1]), w.angle(axles[0]), 1e-4)
}

func TestHexapodPlatformRisesOnItsLegs(t *testing.T) {
	w := inAir(t, awake)
	platform := w.add(cylinder(0.5, 0.05), 20, at(0, 0, 1), shapeless)
	onCircle := func(radius, angle, z float64) vec3 { return v(radius*math.Cos(angle), radius*math.Sin(angle), z) }
	var length float64
	for i := range 6 {
		angle, side := float64(i/2)*120*degree, float64(2*(i%2)-1)
		foot, head := onCircle(0.8, angle+10*side*degree, 0), onCircle(0.5, angle+50*side*degree, 1)
		along := head.Sub(foot)
		length = along.Length()
		barrel, piston := w.add(cube(0.2), 1, at(foot.X, foot.Y, 0.1), shapeless), w.add(cube(0.2), 1, at(head.X, head.Y, 0.9), shapeless)
		w.join(sdf.Universal, nil, barrel, foot, along.Cross(alongZ).Normalized(), func(j *physics.Joint) {
			j.Axes[1].Direction = along.Cross(j.Axes[0].Direction).Normalized()
		})
		w.drive(w.join(sdf.Prismatic, barrel, piston, foot, along.Normalized(), effort(5000)), physics.Velocity, 0.1)
		w.join(sdf.Ball, piston, platform, head, alongZ)
	}
	w.run(2)
	w.nearVec("platform", w.position(platform), v(0, 0, math.Sqrt((length+0.2)*(length+0.2)-(length*length-1))), 1e-5)
}

func mimics(leader id, m sdf.Mimic) func(*physics.Joint) {
	return func(j *physics.Joint) { j.Leaders[0], j.Axes[0].Mimic = leader, m }
}

func TestMimicJointFollowsAndLoadsItsLeader(t *testing.T) {
	w := inAir(t, awake)
	heavy, light := w.add(cube(0.1), 3, at(0, 0, 0)), w.add(cube(0.1), 1, at(1, 0, 0))
	// A pulley: the leader is added after its follower.
	follower := w.join(sdf.Prismatic, nil, light, vec3{}, alongZ, mimics(w.lastID+2, sdf.Mimic{Multiplier: -2, Offset: 0.2, Reference: -0.1}))
	w.run(step)
	w.must(w.CommandJoint(follower.ID, 0, physics.ResetVelocity, 0))
	w.must(w.CommandJoint(follower.ID, 0, physics.ResetPosition, 0))
	w.must(w.SetVelocity(heavy.ID, spatial.Twist{}))
	leader := w.join(sdf.Prismatic, nil, heavy, vec3{}, alongZ)
	w.run(1)
	w.near("leader's speed", w.rate(leader), -gravity*(3-2)/(3+4), 1e-6)
	w.near("follower", w.angle(follower), -2*(w.angle(leader)+0.1)+0.2, 1e-9)
	speed := w.rate(follower)
	w.RemoveJoint(leader.ID)
	w.run(1)
	w.near("follower's speed once it is free", w.rate(follower), speed-gravity, 1e-6)
}

func TestMimicJointClosesAnOffset(t *testing.T) {
	w := inSpace(t, awake)
	leader := w.join(sdf.Revolute, nil, w.add(cube(0.1), 1, at(0, 0, 0)), vec3{}, alongZ)
	follower := w.join(sdf.Revolute, nil, w.add(cube(0.1), 1, at(1, 0, 0)), alongX, alongZ, mimics(leader.ID, sdf.Mimic{Multiplier: 1, Offset: 0.5}))
	w.drive(leader, physics.Velocity, 1)
	w.run(1)
	w.near("follower", w.angle(follower), 1.5, 1e-6)
}

func TestGearboxTurnsTheOtherGear(t *testing.T) {
	const ratio, torque = 3.0, 0.1
	w := inSpace(t, awake)
	frame := w.add(cube(1), 6, at(0, 0, -1), shapeless)
	large, small := w.add(cylinder(0.3, 0.1), 2, at(0, 0, 0)), w.add(cylinder(0.1, 0.1), 1, at(0.4, 0, 0))
	w.drive(w.join(sdf.Revolute, nil, frame, vec3{}, alongZ), physics.Velocity, 0)
	input := w.join(sdf.Revolute, frame, large, vec3{}, alongZ)
	output := w.join(sdf.Revolute, frame, small, v(0.4, 0, 0), alongZ)
	gears := w.join(sdf.Gearbox, large, small, v(0.4, 0, 0), alongZ, func(j *physics.Joint) {
		j.GearboxRatio, j.GearboxReference, j.Axes[1].Direction = ratio, frame.ID, alongZ
	})
	w.drive(input, physics.Force, torque)
	w.run(1)
	acceleration := torque / (0.09 + ratio*ratio*0.005)
	w.near("input speed", w.rate(input), acceleration, 1e-6)
	w.near("output angle", w.angle(output), -ratio*w.angle(input), 1e-6)
	w.near("the gearbox's second angle", w.joint(gears).Position[1], w.angle(output), 1e-9)
	w.nearVec("torque on the small gear", w.wrench(gears).Torque, v(0, 0, -ratio*acceleration*0.005), 1e-6)
	w.near("torque through its bearing", w.wrench(output).Torque.Z, 0, 1e-6)

	w.control = nil
	w.drive(w.joints[0], physics.Velocity, 2)
	w.run(1)
	w.near("output angle on a turning frame", w.angle(output), -ratio*w.angle(input), 1e-6)
}

func TestAttachingKeepsMomentumAndDetachingKeepsVelocity(t *testing.T) {
	w := inSpace(t, awake)
	first := w.add(box(0.1, 0.2, 0.3), 1, at(0, 0, 0), moving(alongY, alongX))
	second := w.add(cube(0.2), 3, at(1, 0, 0), moving(alongZ, vec3{}))
	w.run(0.1)
	before := w.totals()
	weld := w.join(sdf.Fixed, first, second, vec3{}, alongZ)
	gap := w.widestGap()
	w.run(1)
	w.nearVec("momentum", w.totals().linear, before.linear, 1e-5)
	w.nearVec("angular momentum", w.totals().angular, before.angular, 1e-5)
	w.nearVec("spin", w.spin(first), w.spin(second), 1e-12)
	w.near("gap", gap(), 0, 1e-12)

	velocity := w.velocity(second)
	w.RemoveJoint(weld.ID)
	w.run(1)
	w.nearVec("velocity after detaching", w.velocity(second), velocity, 1e-12)
}

func TestWeldedPairTumblesAsOneBodyDoes(t *testing.T) {
	w := inSpace(t, awake)
	spin := v(3, 8, 5)
	whole := w.add(box(0.1, 0.4, 0.8), 2, at(0, 0, 0), moving(vec3{}, spin), shapeless)
	var halves [2]*physics.Body
	for i, z := range []float64{-0.2, 0.2} {
		halves[i] = w.add(box(0.1, 0.4, 0.4), 1, at(0, 0, z), moving(spin.Cross(v(0, 0, z)), spin), shapeless)
	}
	w.join(sdf.Fixed, halves[0], halves[1], vec3{}, alongZ)
	start := w.totals().kinetic
	w.run(2)
	w.nearVec("spin", w.spin(halves[0]), w.spin(whole), 0.05)
	w.run(20)
	// One step's error is of the order of (h·ω)², and it must not add up.
	w.near("energy", w.totals().kinetic/start, 1, step*step*spin.Dot(spin))
}

func TestRemovingALinkFreesTheRest(t *testing.T) {
	w := inAir(t, sleepy)
	w.addChain(0, 3)
	w.run(0.2)
	speed := w.velocity(w.bodies[2])
	w.RemoveBody(w.bodies[1].ID)
	w.run(1)
	w.nearVec("velocity of the last link", w.velocity(w.bodies[2]), speed.Add(v(0, 0, -gravity)), 1e-9)
	if _, found := w.JointState(w.joints[2].ID); found {
		t.Error("a joint outlived its parent")
	}
}

func (w *world) wrench(j *physics.Joint) spatial.Wrench {
	wrench, found := w.JointWrench(j.ID)
	if !found {
		w.t.Fatalf("joint %d is gone", j.ID)
	}
	return wrench
}

func TestWrenchOfALoadedCantilever(t *testing.T) {
	for _, anchored := range []bool{true, false} {
		w := onGround(t, sleepy)
		post := w.add(box(4, 4, 1), 500, at(0, 0, 0.5))
		if anchored {
			w.join(sdf.Fixed, nil, post, vec3{}, alongZ)
		}
		beam := w.add(box(2, 0.3, 0.1), 4, at(1, 0, 2))
		// The joint's X axis is the world's Y.
		root := w.join(sdf.Fixed, post, beam, v(0, 0, 2), alongZ, func(j *physics.Joint) { j.Pose = turned(j.Pose, 0, 0, math.Pi/2) })
		w.add(cube(0.2), 3, at(1.5, 0, 2.15))
		for _, seconds := range []float64{0.3, 2} {
			w.run(seconds)
			w.nearVec("force", w.wrench(root).Force, v(0, 0, 7*gravity), 1e-2)
			w.nearVec("torque", w.wrench(root).Torque, v(-(4+3*1.5)*gravity, 0, 0), 1e-2)
		}
		if !w.isAsleep() {
			t.Error("the second reading was meant to be of a sleeping beam")
		}
	}
}

func TestWrenchOfAWhirlingArm(t *testing.T) {
	w := inAir(t, awake)
	bob := w.add(sphere(0.1), 2, at(0.5, 0, 0))
	hub := w.join(sdf.Revolute, nil, bob, vec3{}, alongZ)
	w.drive(hub, physics.Velocity, 3)
	w.run(0.7)
	w.must(w.ApplyWrench(bob.ID, spatial.Wrench{Torque: v(0, 0, 4)}))
	w.run(step)
	w.nearVec("force", w.wrench(hub).Force, v(-2*3*3*0.5, 0, 2*gravity), 0.02)
	w.nearVec("torque", w.wrench(hub).Torque, v(0, -gravity, -4), 0.02)
}
