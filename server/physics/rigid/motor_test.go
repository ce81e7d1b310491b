package rigid_test

import (
	"testing"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/sdf"
)

func TestJointFrictionSlowsOrHolds(t *testing.T) {
	for friction, speed := range map[float64]float64{18: 9 - gravity, 20: 0} {
		w := inAir(t, awake)
		_, slide := w.addLift(axis(func(a *sdf.Axis) { a.Friction = friction }))
		w.run(1)
		w.near("speed", w.rate(slide), speed, 1e-9)
	}
}

func TestLimitsStopEvenAHardBlow(t *testing.T) {
	for force, stop := range map[float64]float64{0: -0.3, 1e7: 0.2} {
		w := inAir(t, awake)
		_, slide := w.addLift(limited(-0.3, 0.2))
		w.drive(slide, physics.Force, force)
		w.watch(1, func() { w.near("position", w.angle(slide), -0.05, 0.25+1e-6) })
		w.near("position at rest", w.angle(slide), stop, 1e-6)
	}
}

func TestJointPastItsLimitComesBack(t *testing.T) {
	w := inAir(t, awake)
	_, slide := w.addLift(limited(0.05, 1))
	w.run(2)
	w.near("position", w.angle(slide), 0.05, 1e-6)
}

func TestContinuousJointHasNoLimits(t *testing.T) {
	w := inSpace(t, awake)
	axle := w.join(sdf.Continuous, nil, w.add(cube(1), 1, at(0, 0, 0), moving(vec3{}, v(0, 0, 10))), vec3{}, alongZ, limited(-1, 1))
	w.run(1)
	w.near("angle", w.angle(axle), 10, 1e-9)
}

func TestSpeedLimitHoldsAgainstGravityAndCommands(t *testing.T) {
	w := inAir(t, awake)
	_, slide := w.addLift(axis(func(a *sdf.Axis) { a.Velocity = 0.5 }))
	w.run(1)
	w.near("falling speed", w.rate(slide), -0.5, 1e-9)
	w.drive(slide, physics.Velocity, 3)
	w.run(0.1)
	w.near("commanded speed", w.rate(slide), 0.5, 1e-9)
}

func TestForceIsClippedAndLastsOneStep(t *testing.T) {
	w := inSpace(t, awake)
	_, slide := w.addLift(effort(100))
	w.must(w.CommandJoint(slide.ID, 0, physics.Force, 500))
	w.run(0.1)
	w.near("speed", w.rate(slide), 100*step/2, 1e-12)
}

func TestServoHoldsUntilAForceArrives(t *testing.T) {
	w := inAir(t, sleepy)
	_, slide := w.addLift()
	w.must(w.CommandJoint(slide.ID, 0, physics.Velocity, 1))
	w.run(1)
	w.near("position", w.angle(slide), step, 1e-9)
	w.must(w.CommandJoint(slide.ID, 0, physics.Force, 0))
	w.run(0.1)
	w.near("speed", w.rate(slide), -0.1*gravity, 1e-9)
}

func TestServoLeavesOneLimitAndStopsAtTheOther(t *testing.T) {
	w := inAir(t, sleepy)
	_, slide := w.addLift(limited(0, 1), effort(1000))
	w.run(1)
	w.drive(slide, physics.Velocity, 0.25)
	w.run(2)
	w.near("position on the way", w.angle(slide), 0.5, 1e-6)
	w.watch(3, func() { w.near("position", w.angle(slide), 0.5, 0.5+1e-9) })
	w.near("position at the end", w.angle(slide), 1, 1e-9)
}

func TestStalledMotorGivesItsEffort(t *testing.T) {
	w := onGround(t, awake)
	block, slide := w.addLift(effort(30))
	w.drive(slide, physics.Velocity, -1)
	w.run(2)
	w.nearVec("force on the block", w.contactForce(block), v(0, 0, 30+2*gravity), 1e-3)
}

func TestHeavyCartTakesItsSpeedWithoutOvershoot(t *testing.T) {
	w := onGround(t, awake)
	guide := w.add(cube(0.1), 0.01, at(0, 0, 1), shapeless)
	cart := w.add(cube(0.3), 50, at(0, 0, 0.5))
	wheel := w.add(cylinder(0.1, 0.05), 0.5, lying(at(0, 0, 0.1)))
	w.join(sdf.Prismatic, nil, guide, vec3{}, alongX)
	w.join(sdf.Prismatic, guide, cart, vec3{}, alongZ)
	w.drive(w.join(sdf.Revolute, cart, wheel, v(0, 0, 0.1), alongY), physics.Velocity, 10)
	fastest := 0.0
	w.run(0.05)
	w.near("speed while the wheel slips", w.velocity(cart).X, 0.05*gravity, 1e-3)
	w.watch(0.06, func() { fastest = max(fastest, w.velocity(cart).X) })
	w.near("speed once it grips", w.velocity(cart).X, 1, 1e-6)
	w.watch(1, func() { fastest = max(fastest, w.velocity(cart).X) })
	w.near("highest speed", fastest, 1, 1e-6)
}
