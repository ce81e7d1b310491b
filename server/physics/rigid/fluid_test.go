package rigid_test

import (
	"math"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

func wet(added *sdf.AddedMass) func(*physics.Body) {
	return func(b *physics.Body) { b.AddedMass = added }
}

func diagonalMass(entries ...float64) *sdf.AddedMass {
	added := &sdf.AddedMass{}
	for i, entry := range entries {
		added[i][i] = entry
	}
	return added
}

// fullMass has no two entries alike, and is positive because its diagonal dominates.
func fullMass() *sdf.AddedMass {
	added := diagonalMass(3, 5, 7, 2, 2.5, 3.5)
	for i := range added {
		for k := range i {
			added[i][k] = math.Sin(float64(7*i+k)) / 3
			added[k][i] = added[i][k]
		}
	}
	return added
}

// kirchhoff returns the momentum of a body and its fluid about the world's origin, and their energy.
func (w *world) kirchhoff(b *physics.Body) (linear, angular vec3, energy float64) {
	s := w.state(b)
	rotation := s.Pose.Rotation
	u, spin := rotation.Inverse().Rotate(s.Velocity.Linear), rotation.Inverse().Rotate(s.Velocity.Angular)
	var fluid [6]float64
	for i, row := range b.AddedMass {
		fluid[i] = v(row[0], row[1], row[2]).Dot(u) + v(row[3], row[4], row[5]).Dot(spin)
	}
	centre := b.Inertial.Pose.Position
	own := u.Add(spin.Cross(centre)).Scale(b.Inertial.Mass)
	linear = own.Add(v(fluid[0], fluid[1], fluid[2]))
	angular = b.Inertial.Inertia.Apply(spin).Add(centre.Cross(own)).Add(v(fluid[3], fluid[4], fluid[5]))
	energy = (linear.Dot(u) + angular.Dot(spin)) / 2
	linear = rotation.Rotate(linear)
	return linear, rotation.Rotate(angular).Add(s.Pose.Position.Cross(linear)), energy
}

func TestAddedMassSlowsAFallButWeighsNothing(t *testing.T) {
	w := onGround(t, sleepy)
	b := w.add(cube(0.2), 2, at(0, 0, 1), wet(diagonalMass(1, 1, 6)))
	w.run(0.5)
	w.nearVec("velocity", w.velocity(b), v(0, 0, -0.5*gravity*2/8), 1e-9)
	w.run(2)
	w.nearVec("support", w.contactForce(b), v(0, 0, 2*gravity), 1e-4)
	if !w.isAsleep() {
		t.Error("it is still awake")
	}
}

func TestImpulseOnAFullAddedMassBecomesItsMomentum(t *testing.T) {
	w := inSpace(t, awake)
	b := w.add(box(0.3, 0.5, 0.7), 2, turned(at(1, 2, 3), 0.3, -0.8, 2), wet(fullMass()),
		func(b *physics.Body) { b.Inertial.Pose = at(0.1, -0.2, 0.05) })
	push := spatial.Wrench{Force: v(30, -20, 10), Torque: v(5, 7, -9)}
	w.must(w.ApplyWrench(b.ID, push))
	w.run(step)
	linear, angular, _ := w.kirchhoff(b)
	w.nearVec("momentum", linear, push.Force.Scale(step), 1e-12)
	w.nearVec("angular momentum", angular, push.Torque.Add(v(1, 2, 3).Cross(push.Force)).Scale(step), 1e-12)
}

func TestSlenderBodyFeelsTheMunkMoment(t *testing.T) {
	w := inSpace(t, awake)
	b := w.add(sphere(0.5), 10, at(0, 0, 0), wet(diagonalMass(1, 9, 9, 0, 3, 3)), moving(v(2, 0.5, 0), vec3{}))
	w.run(step)
	w.near("yaw acceleration", w.spin(b).Z/step, (1-9)*2*0.5/(b.Inertial.Inertia.Z.Z+3), 2e-3)
}

func TestJointedBodiesInAFluidKeepMomentumAndEnergy(t *testing.T) {
	w := inSpace(t, awake)
	hull := w.add(box(1, 0.3, 0.2), 4, turned(at(1, 2, 3), 0.3, -0.8, 2), wet(fullMass()), moving(v(0.5, 0.1, -0.2), v(0.3, -0.5, 0.4)))
	fin := w.add(box(0.2, 0.1, 0.4), 1, turned(at(2, 2.5, 3), 1, 0, 0.5), wet(fullMass()), moving(v(0, 0.3, 0), v(0, 0, 1)))
	sum := func() (linear, angular vec3, energy float64) {
		p, l, e := w.kirchhoff(hull)
		linear, angular, energy = w.kirchhoff(fin)
		return linear.Add(p), angular.Add(l), energy + e
	}
	linear, angular, _ := sum()
	w.join(sdf.Revolute, hull, fin, v(1.5, 2, 3), alongZ)
	w.run(step)
	_, _, energy := sum()
	w.run(5)
	linearAfter, angularAfter, energyAfter := sum()
	w.nearVec("momentum", linearAfter, linear, 1e-9)
	w.nearVec("angular momentum", angularAfter, angular, 1e-8)
	w.near("energy", energyAfter, energy, 0.006*energy)
}

func TestPendulumInAFluid(t *testing.T) {
	const mass, length, added, addedTurn = 2.0, 1.5, 3.0, 0.7
	w := inAir(t, awake)
	bob := w.add(sphere(0.1), mass, at(length, 0, 5), wet(diagonalMass(0.1, 0.1, added, 0, addedTurn, 0)))
	hinge := w.join(sdf.Revolute, nil, bob, v(0, 0, 5), alongY)
	w.run(step)
	want := mass * gravity * length / ((mass+added)*length*length + bob.Inertial.Inertia.Y.Y + addedTurn)
	w.near("angular acceleration", w.rate(hinge)/step, want, 1e-9)
	wrench, _ := w.JointWrench(hinge.ID)
	w.near("force of the hinge", wrench.Force.Z, mass*gravity-(mass+added)*length*want, 1e-3)
	w.near("torque of the hinge", wrench.Torque.Y, 0, 1e-3)
}

func TestImpossibleAddedMassIsRefused(t *testing.T) {
	lopsided, coupled := diagonalMass(1, 1, 1), diagonalMass(1, 1, 1)
	lopsided[0][1] = 0.5
	coupled[0][4], coupled[4][0] = 3, 3
	for name, added := range map[string]*sdf.AddedMass{
		"negative": diagonalMass(-2), "NaN": diagonalMass(math.NaN()), "asymmetric": lopsided, "over-coupled": coupled,
	} {
		w := inSpace(t, awake)
		b := w.describe(cube(1), 1, at(0, 0, 0))
		b.AddedMass = added
		if err := w.AddBody(*b); err == nil || !strings.Contains(err.Error(), "added mass") {
			t.Errorf("%s: the error is %v", name, err)
		}
	}
}
