package tree

import (
	"math"

	"github.com/pergola-sim/pergola/server/spatial"
)

type vec3 = spatial.Vec3

// symmetric is a symmetric 3x3 matrix.
type symmetric struct {
	diagonal vec3
	off      vec3 // the entries yz, xz and xy
}

func symmetricPart(m spatial.Mat3) symmetric {
	return symmetric{spatial.V(m.X.X, m.Y.Y, m.Z.Z), spatial.V(m.Y.Z+m.Z.Y, m.X.Z+m.Z.X, m.X.Y+m.Y.X).Scale(0.5)}
}

func (s *symmetric) matrix() spatial.Mat3 {
	d, o := s.diagonal, s.off
	return spatial.Mat3{X: spatial.V(d.X, o.Z, o.Y), Y: spatial.V(o.Z, d.Y, o.X), Z: spatial.V(o.Y, o.X, d.Z)}
}

func (s *symmetric) apply(v vec3) vec3 {
	return vec3{
		X: float64(s.diagonal.X*v.X) + float64(s.off.Z*v.Y) + float64(s.off.Y*v.Z),
		Y: float64(s.off.Z*v.X) + float64(s.diagonal.Y*v.Y) + float64(s.off.X*v.Z),
		Z: float64(s.off.Y*v.X) + float64(s.off.X*v.Y) + float64(s.diagonal.Z*v.Z),
	}
}

func (s *symmetric) add(t *symmetric) {
	s.diagonal, s.off = s.diagonal.Add(t.diagonal), s.off.Add(t.off)
}

// subtractOuter subtracts u·uᵀ.
func (s *symmetric) subtractOuter(u vec3) {
	s.diagonal.X -= float64(u.X * u.X)
	s.diagonal.Y -= float64(u.Y * u.Y)
	s.diagonal.Z -= float64(u.Z * u.Z)
	s.off.X -= float64(u.Y * u.Z)
	s.off.Y -= float64(u.X * u.Z)
	s.off.Z -= float64(u.X * u.Y)
}

// addPointMass adds the inertia of a mass at c.
func (s *symmetric) addPointMass(mass float64, c vec3) {
	moment := c.Scale(mass)
	squares := moment.Mul(c)
	s.diagonal = s.diagonal.Add(spatial.V(squares.Y+squares.Z, squares.X+squares.Z, squares.X+squares.Y))
	s.off.X -= float64(moment.Y * c.Z)
	s.off.Y -= float64(moment.X * c.Z)
	s.off.Z -= float64(moment.X * c.Y)
}

// addRotated adds scale·R·t·Rᵀ.
func (s *symmetric) addRotated(t *symmetric, r *spatial.Mat3, scale float64) {
	x, y, z := t.apply(r.X), t.apply(r.Y), t.apply(r.Z)
	s.diagonal = s.diagonal.AddScaled(spatial.V(r.X.Dot(x), r.Y.Dot(y), r.Z.Dot(z)), scale)
	s.off = s.off.AddScaled(spatial.V(r.Y.Dot(z), r.X.Dot(z), r.X.Dot(y)), scale)
}

// addRotatedDiagonal adds R·diag(d)·Rᵀ.
func (s *symmetric) addRotatedDiagonal(d vec3, r *spatial.Mat3) {
	s.diagonal.X += r.X.Dot(d.Mul(r.X))
	y := d.Mul(r.Y)
	s.diagonal.Y += r.Y.Dot(y)
	s.off.Z += r.X.Dot(y)
	z := d.Mul(r.Z)
	s.diagonal.Z += r.Z.Dot(z)
	s.off.X += r.Y.Dot(z)
	s.off.Y += r.X.Dot(z)
}

// isPositive reports whether all eigenvalues are above margin.
func (s *symmetric) isPositive(margin float64) bool {
	m := s.matrix().Add(spatial.Diagonal(spatial.V(-margin, -margin, -margin)))
	return m.X.X > 0 && m.X.Cross(m.Y).Z > 0 && m.Determinant() > 0
}

// whitener is the lower triangular K for which Kᵀ·K is the inverse of a symmetric matrix.
type whitener struct{ xx, yx, yy, zx, zy, zz float64 }

// leastPivot keeps a factor finite when rounding has eaten all of an inertia.
const leastPivot = 1e-24

func inverseRoot(pivot float64) float64 {
	if pivot < leastPivot {
		pivot = leastPivot
	}
	return 1 / math.Sqrt(pivot)
}

// set inverts the Cholesky factor of s.
func (k *whitener) set(s *symmetric) {
	k.xx = inverseRoot(s.diagonal.X)
	yx, zx := float64(s.off.Z*k.xx), float64(s.off.Y*k.xx)
	k.yy = inverseRoot(s.diagonal.Y - float64(yx*yx))
	zy := float64((s.off.X - float64(zx*yx)) * k.yy)
	k.zz = inverseRoot(s.diagonal.Z - float64(zx*zx) - float64(zy*zy))
	k.yx = -yx * k.xx * k.yy
	k.zy = -zy * k.yy * k.zz
	k.zx = -(float64(zx*k.xx) + float64(zy*k.yx)) * k.zz
}

func (k *whitener) apply(v vec3) vec3 {
	return vec3{
		X: float64(k.xx * v.X),
		Y: float64(k.yx*v.X) + float64(k.yy*v.Y),
		Z: float64(k.zx*v.X) + float64(k.zy*v.Y) + float64(k.zz*v.Z),
	}
}

func (k *whitener) applyTransposed(v vec3) vec3 {
	return vec3{
		X: float64(k.xx*v.X) + float64(k.yx*v.Y) + float64(k.zx*v.Z),
		Y: float64(k.yy*v.Y) + float64(k.zy*v.Z),
		Z: float64(k.zz * v.Z),
	}
}

// solve returns the inverse of the matrix times v.
func (k *whitener) solve(v vec3) vec3 { return k.applyTransposed(k.apply(v)) }

// times returns m·v. Unlike Mat3.Apply it does not copy the matrix.
func times(m *spatial.Mat3, v vec3) vec3 { return vec3{X: m.X.Dot(v), Y: m.Y.Dot(v), Z: m.Z.Dot(v)} }

// timesTransposed returns mᵀ·v.
func timesTransposed(m *spatial.Mat3, v vec3) vec3 {
	return m.X.Scale(v.X).AddScaled(m.Y, v.Y).AddScaled(m.Z, v.Z)
}

// skew returns the matrix that takes u to v × u.
func skew(v vec3) spatial.Mat3 {
	return spatial.Mat3{X: spatial.V(0, -v.Z, v.Y), Y: spatial.V(v.Z, 0, -v.X), Z: spatial.V(-v.Y, v.X, 0)}
}

// turn is [spatial.FromRotationVector], but quick for the small angles of a step.
func turn(v vec3) spatial.Quat {
	// Below this square of the angle, three terms of each series are exact to rounding.
	const small = 1e-4
	aa := v.Dot(v)
	if aa >= small {
		angle := math.Sqrt(aa)
		return spatial.AxisAngle(v.Scale(1/angle), angle)
	}
	v = v.Scale(0.5 - float64(aa*(1.0/48-float64(aa*(1.0/3840)))))
	return spatial.Quat{W: 1 - float64(aa*(1.0/8-float64(aa*(1.0/384)))), X: v.X, Y: v.Y, Z: v.Z}
}

// renormalized removes the rounding from a product of unit quaternions.
func renormalized(q spatial.Quat) spatial.Quat {
	v := spatial.V(q.X, q.Y, q.Z)
	scale := 1.5 - float64(0.5*(float64(q.W*q.W)+v.Dot(v)))
	v = v.Scale(scale)
	return spatial.Quat{W: float64(q.W * scale), X: v.X, Y: v.Y, Z: v.Z}
}

func load(y []float64) vec3 { return spatial.V(y[0], y[1], y[2]) }

func accumulate(y []float64, v vec3) {
	y[2] += v.Z
	y[1] += v.Y
	y[0] += v.X
}

func clamp(x, lower, upper float64) float64 {
	if x < lower {
		return lower
	}
	if x > upper {
		return upper
	}
	return x
}
