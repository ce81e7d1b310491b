package tree

import (
	"errors"
	"fmt"

	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

const (
	// leastMass, in kg, stands in for a mass of zero, which files give to mere frames.
	leastMass = 1e-6
	// leastGyration, in m², is the inertia per unit mass given to a point or a thin rod.
	leastGyration = 1e-6
	// largestMass, in kg or kg·m², keeps products of inertias and speeds finite.
	largestMass = 1e30
	// inertiaRounding is how far, as a part of its trace, rounded figures may take
	// an inertia past what a real body can have.
	inertiaRounding = 0.01
)

// Mass is a checked inertial, in the body's frame.
type Mass struct {
	mass    float64
	centre  vec3
	inertia symmetric // about the centre

	// principal says that the inertia is diagonal.
	isotropic, principal, offCentre bool
	linear                          float64 // 1/√mass
	angular                         whitener

	// fluid is the added mass about the body's origin, or nil.
	fluid *articulated
}

// NewMass returns an error if no real body has the inertial.
func NewMass(in sdf.Inertial) (Mass, error) {
	if !(in.Mass >= 0 && in.Mass <= largestMass) {
		return Mass{}, fmt.Errorf("the mass is %g kg, but must be from 0 to %g", in.Mass, largestMass)
	}
	m := Mass{
		mass:    in.Mass,
		centre:  in.Pose.Position,
		inertia: symmetricPart(in.Inertia.Rotated(in.Pose.Rotation.Normalized())),
	}
	d := m.inertia.diagonal
	trace := d.X + d.Y + d.Z
	if !in.Pose.IsFinite() || !in.Inertia.IsFinite() || trace > largestMass {
		return Mass{}, errors.New("the inertia or its pose is too large or is not a number")
	}
	// The second moments of a real body, trace/2 - inertia, are never negative.
	half := float64(0.5 * trace)
	moments := symmetric{spatial.V(half, half, half).Sub(d), m.inertia.off.Neg()}
	if m.inertia != (symmetric{}) &&
		!(m.inertia.isPositive(-1e-9*trace) && moments.isPositive(-inertiaRounding*trace)) {
		return Mass{}, errors.New("the inertia is impossible: each principal moment must be from zero to the sum of the other two")
	}
	if m.mass == 0 {
		m.mass = leastMass
	}
	if !m.inertia.isPositive(1e-12 * trace) {
		floor := max(leastGyration*m.mass, 1e-8*trace)
		m.inertia.diagonal = d.Add(spatial.V(floor, floor, floor))
	}
	m.principal, m.offCentre = m.inertia.off == vec3{}, m.centre != vec3{}
	m.isotropic = m.principal && d.X == d.Y && d.Y == d.Z
	m.linear = inverseRoot(m.mass)
	m.angular.set(&m.inertia)
	return m, nil
}
