package tree

import "github.com/pergola-sim/pergola/server/spatial"

// vector is a twist or a wrench in the world's axes, taken at the tree's origin.
// With one frame for the whole tree, the recursions need no transforms.
type vector struct{ angular, linear vec3 }

func (v *vector) dot(w *vector) float64 { return v.angular.Dot(w.angular) + v.linear.Dot(w.linear) }

func (v *vector) add(w *vector) {
	v.angular, v.linear = v.angular.Add(w.angular), v.linear.Add(w.linear)
}

// setSum sets v to a + b·s.
func (v *vector) setSum(a, b *vector, s float64) {
	v.angular, v.linear = a.angular.AddScaled(b.angular, s), a.linear.AddScaled(b.linear, s)
}

// at returns the velocity that a twist gives to a point.
func (v *vector) at(point vec3) vec3 { return v.linear.Add(v.angular.Cross(point)) }

// inertia is that of a rigid body, about the tree's origin.
type inertia struct {
	mass       float64
	moment     vec3 // mass times centre
	rotational symmetric
}

func (in *inertia) add(other *inertia) {
	in.mass += other.mass
	in.moment = in.moment.Add(other.moment)
	in.rotational.add(&other.rotational)
}

// addBody adds a share of a body whose centre of mass is at centre.
func (in *inertia) addBody(b *Body, share float64, centre vec3) {
	mass := float64(share * b.mass.mass)
	in.mass += mass
	in.moment = in.moment.AddScaled(centre, mass)
	in.rotational.addPointMass(mass, centre)
	if b.mass.principal {
		in.rotational.addRotatedDiagonal(b.mass.inertia.diagonal.Scale(share), &b.axes)
	} else {
		in.rotational.addRotated(&b.mass.inertia, &b.axes, share)
	}
}

// momentum sets h to the momentum at twist v.
func (in *inertia) momentum(h, v *vector) {
	h.angular = in.rotational.apply(v.angular).Add(in.moment.Cross(v.linear))
	h.linear = v.angular.Cross(in.moment).AddScaled(v.linear, in.mass)
}

// articulated is the inertia that a subtree shows when its joints give way.
type articulated struct {
	angular, linear symmetric
	coupling        spatial.Mat3 // from linear motion to angular momentum
}

func (a *articulated) setRigid(in *inertia) {
	m := in.moment
	a.angular.diagonal, a.angular.off = in.rotational.diagonal, in.rotational.off
	a.coupling.X, a.coupling.Y, a.coupling.Z = spatial.V(0, -m.Z, m.Y), spatial.V(m.Z, 0, -m.X), spatial.V(-m.Y, m.X, 0)
	a.linear.diagonal, a.linear.off = spatial.V(in.mass, in.mass, in.mass), vec3{}
}

// momentum sets h to the momentum at twist v.
func (a *articulated) momentum(h, v *vector) {
	h.angular = a.angular.apply(v.angular).Add(times(&a.coupling, v.linear))
	h.linear = a.linear.apply(v.linear).Add(timesTransposed(&a.coupling, v.angular))
}

// addReleased adds child - u·uᵀ: what is felt of a child through its joint.
func (a *articulated) addReleased(child *articulated, u *vector) {
	a.angular.add(&child.angular)
	a.angular.subtractOuter(u.angular)
	a.linear.add(&child.linear)
	a.linear.subtractOuter(u.linear)
	a.coupling.X = a.coupling.X.Add(child.coupling.X).AddScaled(u.linear, -u.angular.X)
	a.coupling.Y = a.coupling.Y.Add(child.coupling.Y).AddScaled(u.linear, -u.angular.Y)
	a.coupling.Z = a.coupling.Z.Add(child.coupling.Z).AddScaled(u.linear, -u.angular.Z)
}

// baseFactor is the Cholesky factor of an articulated inertia, in 3x3 blocks.
type baseFactor struct {
	linear, angular whitener
	coupling        spatial.Mat3
}

func (f *baseFactor) set(a *articulated) {
	rest := f.setLinear(a)
	f.angular.set(&rest)
}

// setLinear sets all but the angular part, and returns the inertia that is left for that.
func (f *baseFactor) setLinear(a *articulated) symmetric {
	f.linear.set(&a.linear)
	g := &f.coupling
	g.X, g.Y, g.Z = f.linear.apply(a.coupling.X), f.linear.apply(a.coupling.Y), f.linear.apply(a.coupling.Z)
	return symmetric{
		a.angular.diagonal.Sub(spatial.V(g.X.Dot(g.X), g.Y.Dot(g.Y), g.Z.Dot(g.Z))),
		a.angular.off.Sub(spatial.V(g.Y.Dot(g.Z), g.X.Dot(g.Z), g.X.Dot(g.Y))),
	}
}

// whiten adds the whitened form of an impulse to six entries of y.
func (f *baseFactor) whiten(y []float64, linear, angular vec3) {
	linear = f.linear.apply(linear)
	accumulate(y, linear)
	accumulate(y[3:], f.angular.apply(angular.Sub(times(&f.coupling, linear))))
}

// twist sets v to the change of velocity that six entries of y stand for.
func (f *baseFactor) twist(v *vector, y []float64) {
	v.angular = f.angular.applyTransposed(load(y[3:]))
	v.linear = f.linear.applyTransposed(load(y).Sub(timesTransposed(&f.coupling, v.angular)))
}
