package rigid_test

import (
	"math"
	"testing"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// addLift adds a 2 kg block on a vertical slide.
func (w *world) addLift(edits ...func(*physics.Joint)) (*physics.Body, *physics.Joint) {
	block := w.add(cube(0.2), 2, at(0, 0, 1))
	return block, w.join(sdf.Prismatic, nil, block, v(0, 0, 1), alongZ, edits...)
}

func TestPendulumHasTheRightPeriod(t *testing.T) {
	for _, kind := range []sdf.JointType{sdf.Revolute, sdf.Continuous, sdf.Universal, sdf.Revolute2, sdf.Ball} {
		w := inAir(t, sleepy)
		const swing = 60 * degree
		start := v(math.Sin(swing), 0, -math.Cos(swing))
		bob := w.add(sphere(0.1), 1, at(start.X, 0, start.Z))
		w.join(kind, nil, bob, vec3{}, alongY)
		// The period is 2π·√(I/mgl) over the arithmetic-geometric mean of 1 and cos(swing/2).
		a, b := 1.0, math.Cos(swing/2)
		for range 5 {
			a, b = (a+b)/2, math.Sqrt(a*b)
		}
		w.run(5 * 2 * math.Pi * math.Sqrt(1.004/gravity) / a)
		w.nearVec(string(kind)+" after five swings", w.position(bob), start, 1e-4)
		w.near(string(kind)+"'s speed then", w.velocity(bob).Length(), 0, 0.01)
	}
}

func TestGyroscopePrecesses(t *testing.T) {
	const rate, reach = 200.0, 0.1
	w := inAir(t, awake)
	precession := gravity * reach / (0.02 * rate)
	wheel := w.add(cylinder(0.2, 0.02), 1, lying(at(0, reach, 0)), moving(v(-precession*reach, 0, 0), v(0, rate, precession)))
	w.join(sdf.Ball, nil, wheel, vec3{}, alongZ)
	w.run(2)
	sin, cos := math.Sincos(2 * precession)
	w.nearVec("position", w.position(wheel), v(-sin, cos, 0).Scale(reach), 2e-3)
}

func TestScrewWindsDown(t *testing.T) {
	const lead = 0.2 / (2 * math.Pi)
	w := inAir(t, awake)
	nut := w.add(cylinder(0.2, 0.05), 1, at(0, 0, 0))
	thread := w.join(sdf.Screw, nil, nut, vec3{}, alongZ, func(j *physics.Joint) { j.ThreadPitch = 0.2 })
	w.run(1)
	w.near("speed", w.velocity(nut).Z, -gravity/(1+0.02/(lead*lead)), 1e-9)
	w.near("travel", w.position(nut).Z, lead*w.angle(thread), 1e-12)
}

func TestSpringAndDamperFollowTheClosedForm(t *testing.T) {
	const stiffness, damping, reference, mass = 50, 2, 0.1, 2
	w := inAir(t, awake)
	_, slide := w.addLift(axis(func(a *sdf.Axis) { a.SpringStiffness, a.Damping, a.SpringReference = stiffness, damping, reference }))
	w.run(1)
	rest, decay := reference-mass*gravity/stiffness, damping/(2.0*mass)
	rate := math.Sqrt(stiffness/mass - decay*decay)
	w.near("position", w.angle(slide), rest*(1-math.Exp(-decay)*(math.Cos(rate)+decay/rate*math.Sin(rate))), 2e-3)
}

func TestAnyStiffnessIsStable(t *testing.T) {
	w := inAir(t, awake)
	_, slide := w.addLift(axis(func(a *sdf.Axis) { a.SpringStiffness, a.Damping = 1e12, 1e9 }))
	w.run(1)
	w.near("stretch", w.angle(slide), -2*gravity/1e12, 1e-15)
}

func TestResetsActAtOnce(t *testing.T) {
	w := inSpace(t, sleepy)
	arm := w.add(cube(0.1), 1, at(1, 0, 0))
	hinge := w.join(sdf.Revolute, nil, arm, vec3{}, alongZ)
	w.must(w.CommandJoint(hinge.ID, 0, physics.ResetPosition, math.Pi/2))
	w.must(w.CommandJoint(hinge.ID, 0, physics.ResetVelocity, 2))
	w.nearVec("position", w.position(arm), alongY, 1e-12)
	w.nearVec("velocity", w.velocity(arm), v(-2, 0, 0), 1e-12)
	w.run(1)
	w.near("angle", w.angle(hinge), math.Pi/2+2, 1e-9)
}

func TestBallJointReadsARotationVector(t *testing.T) {
	w := inSpace(t, awake)
	ball := w.add(sphere(0.1), 1, at(0, 0, 0), moving(vec3{}, v(0.6, 0, 0.8)))
	socket := w.join(sdf.Ball, nil, ball, vec3{}, alongZ)
	w.run(2)
	s := w.joint(socket)
	w.nearVec("position", v(s.Position[0], s.Position[1], s.Position[2]), v(1.2, 0, 1.6), 1e-9)
	w.must(w.CommandJoint(socket.ID, 2, physics.ResetPosition, 0))
	w.nearVec("Z axis after a reset", w.state(ball).Pose.Rotation.Rotate(alongZ), v(0, -math.Sin(1.2), math.Cos(1.2)), 1e-9)
}

func TestUpdateJointTakesNewSettings(t *testing.T) {
	w := inAir(t, sleepy)
	_, slide := w.addLift(limited(0, 1))
	w.run(1)
	slide.Axes[0].Lower, slide.Axes[0].Damping = -100, 98
	w.must(w.UpdateJoint(slide.ID, slide.Axes))
	w.run(1)
	w.near("terminal speed", w.rate(slide), -0.2, 1e-9)
}

func TestJointMayHangFromItsChild(t *testing.T) {
	for _, kind := range []sdf.JointType{sdf.Revolute, sdf.Prismatic, sdf.Screw, sdf.Universal, sdf.Ball} {
		w := inAir(t, awake)
		post := w.add(cube(0.1), 0, at(0, 0, 0), shapeless)
		pose, a, b := turned(at(0.5, 0.2, 0), 1, 2, 3), v(0.6, 0, 0.8), alongY
		var bobs [2]*physics.Body
		for i := range bobs {
			bobs[i] = w.add(box(0.1, 0.2, 0.3), 1, pose, shapeless)
		}
		usual := w.join(kind, post, bobs[0], vec3{}, a, func(j *physics.Joint) { j.Axes[1].Direction, j.ThreadPitch = b, 1 })
		inverted := w.join(kind, bobs[1], post, vec3{}, a, func(j *physics.Joint) {
			if j.ThreadPitch = 1; kind == sdf.Universal {
				j.Axes[0].Direction, j.Axes[1].Direction = b, a
			}
		})
		// The two differ by the integrator's error, which a short step makes small.
		for range 10_000 {
			w.Step(1e-4)
		}
		w.nearVec(string(kind), w.position(bobs[1]), w.position(bobs[0]), 5e-4)
		w.near(string(kind)+"'s position", -w.joint(inverted).Position[map[sdf.JointType]int{sdf.Universal: 1}[kind]], w.angle(usual), 2e-3)
	}
}

func TestNewEngineResumesFromPosesAndVelocities(t *testing.T) {
	old := inAir(t, awake)
	old.addChain(0, 3)
	// A new engine knows nothing of an old error in energy, so this is before any whip.
	old.run(0.2)
	fresh := inAir(t, awake)
	for _, b := range old.bodies {
		d, s := *b, old.state(b)
		d.Pose, d.Velocity = s.Pose, s.Velocity
		fresh.must(fresh.AddBody(d))
	}
	for _, j := range old.joints {
		d := *j
		d.Position = old.joint(j).Position
		fresh.must(fresh.AddJoint(d))
	}
	for _, j := range old.joints {
		fresh.near("speed", fresh.rate(j), old.rate(j), 1e-9)
	}
	old.run(0.1)
	fresh.run(0.1)
	for _, j := range old.joints {
		fresh.near("angle", fresh.angle(j), old.angle(j), 1e-9)
	}
}

func TestMasslessLinksPassMotionOn(t *testing.T) {
	w := inAir(t, awake)
	frame := w.add(cube(1), 1, at(0, 0, 0), shapeless, func(b *physics.Body) { b.Inertial.Mass, b.Inertial.Inertia = 0, spatial.Mat3{} })
	point := w.add(cube(1), 1, at(1, 0, 0), shapeless, func(b *physics.Body) { b.Inertial.Inertia = spatial.Mat3{} })
	w.join(sdf.Revolute, nil, frame, vec3{}, alongZ)
	w.join(sdf.Revolute, frame, point, vec3{}, alongY)
	fastest := 0.0
	w.watch(1, func() { fastest = max(fastest, w.velocity(point).Length()) })
	w.near("speed at the bottom", fastest, math.Sqrt(2*gravity), 1e-4)
}

func TestCartOnARailIsNotJammedByTheGround(t *testing.T) {
	w := onGround(t, awake)
	cart := w.add(cube(0.2), 1, at(0, 0, 0.09), moving(alongX, vec3{}))
	w.join(sdf.Prismatic, nil, cart, vec3{}, v(1, 0, 1e-7))
	w.run(1)
	w.near("speed", w.velocity(cart).X, 1, 1e-5)
}

func TestWhippingChainKeepsItsEnergy(t *testing.T) {
	w := inAir(t, awake)
	w.addChain(0, 7)
	start, drop := w.totals().energy(), 7*gravity*1.05
	// A crack of the whip shows its error for a step or two, until it is repaid.
	for range 60 {
		mean := 0.0
		w.watch(1, func() { mean += (w.totals().energy() - start) * step })
		w.near("change of energy, as a part of the whole drop", mean/drop, 0, toleratedDebt+0.002)
	}
}

func TestFlailingArmLeavesAFlywheelOnItsBaseAlone(t *testing.T) {
	w := inSpace(t, awake)
	base := w.add(cube(1), 100, at(0, 0, 0), shapeless)
	upper, lower := w.add(box(0.3, 0.04, 0.04), 1, at(0.15, 0, 0), shapeless), w.add(box(0.04, 0.04, 0.3), 1, at(0.3, 0, 0.15), shapeless)
	w.join(sdf.Fixed, nil, base, vec3{}, alongZ)
	w.drive(w.join(sdf.Revolute, base, upper, vec3{}, alongY), physics.Velocity, 30)
	w.join(sdf.Revolute, upper, lower, v(0.3, 0, 0), alongY)
	flywheel := w.join(sdf.Revolute, base, w.add(sphere(0.1), 1, at(0, 0, 0), shapeless, moving(vec3{}, alongX)), vec3{}, alongX)
	w.run(5)
	w.near("speed of the flywheel", w.rate(flywheel), 1, 1e-9)
}

func TestMoveTakesAllThatIsJointed(t *testing.T) {
	w := inAir(t, sleepy)
	w.addChain(0, 2)
	twin := inAir(t, sleepy)
	twin.addChain(0, 2)
	w.run(0.3)
	by := turned(at(5, 6, 7), 0, 0, 1)
	w.must(w.Move([]id{w.bodies[1].ID, w.bodies[0].ID}, by))
	w.run(0.3)
	twin.run(0.6)
	for i, b := range w.bodies {
		w.nearVec("position", w.position(b), by.Apply(twin.position(twin.bodies[i])), 1e-9)
	}
}

func TestSetVelocityMovesAFloatingTreeAsAWhole(t *testing.T) {
	w := inSpace(t, awake)
	base, arm := w.add(cube(0.1), 1, at(0, 0, 0)), w.add(cube(0.1), 1, at(1, 0, 0))
	hinge := w.join(sdf.Revolute, base, arm, vec3{}, alongY)
	w.must(w.SetVelocity(arm.ID, spatial.Twist{Linear: alongX, Angular: alongZ}))
	w.nearVec("arm", w.velocity(arm), alongX, 1e-12)
	w.nearVec("base", w.velocity(base), v(1, -1, 0), 1e-12)
	w.near("joint speed", w.rate(hinge), 0, 0)
}

func TestKinematicBaseSwingsAGovernor(t *testing.T) {
	const rate = 5.0
	w := inAir(t, sleepy)
	shaft := w.add(cube(0.1), 1, at(0, 0, 0), kinematic)
	collar := w.add(cube(0.1), 1, at(0.5, 0, 0), kinematic)
	ball := w.add(sphere(0.001), 1, at(0.5, 0, -1))
	w.join(sdf.Fixed, shaft, collar, vec3{}, alongZ)
	hinge := w.join(sdf.Revolute, collar, ball, v(0.5, 0, 0), alongY.Neg(), damped(8))
	w.run(1)
	w.must(w.SetVelocity(shaft.ID, spatial.Twist{Angular: v(0, 0, rate)}))
	w.run(6)
	w.nearVec("collar", w.position(collar), v(math.Cos(6*rate), math.Sin(6*rate), 0).Scale(0.5), 1e-9)
	w.near("slope of the arm", math.Tan(w.angle(hinge)), rate*rate*(0.5+math.Sin(w.angle(hinge)))/gravity, 1e-4)
}

func TestMasslessTurntableCarriesAHeavyCrate(t *testing.T) {
	w := inAir(t, awake)
	table := w.add(cylinder(1, 0.1), 1, at(0, 0, -0.05), func(b *physics.Body) { b.Inertial.Mass = 0 })
	w.drive(w.join(sdf.Revolute, nil, table, vec3{}, alongZ), physics.Velocity, 0.1)
	crate := w.add(cube(0.4), 100, at(0.5, 0, 0.2))
	w.run(2)
	w.nearVec("crate", w.position(crate), v(0.5*math.Cos(0.2), 0.5*math.Sin(0.2), 0.2), 1e-3)
}
