package spatial

// Mat3 is a 3x3 matrix, given by its rows.
type Mat3 struct{ X, Y, Z Vec3 }

// Diagonal returns the matrix with d on its diagonal.
func Diagonal(d Vec3) Mat3 { return Mat3{Vec3{X: d.X}, Vec3{Y: d.Y}, Vec3{Z: d.Z}} }

// Add returns m + n.
func (m Mat3) Add(n Mat3) Mat3 { return Mat3{m.X.Add(n.X), m.Y.Add(n.Y), m.Z.Add(n.Z)} }

// Scale returns m·s.
func (m Mat3) Scale(s float64) Mat3 { return Mat3{m.X.Scale(s), m.Y.Scale(s), m.Z.Scale(s)} }

// Apply returns m·v.
func (m Mat3) Apply(v Vec3) Vec3 { return Vec3{m.X.Dot(v), m.Y.Dot(v), m.Z.Dot(v)} }

// ApplyTransposed returns mᵀ·v.
func (m Mat3) ApplyTransposed(v Vec3) Vec3 {
	return m.X.Scale(v.X).AddScaled(m.Y, v.Y).AddScaled(m.Z, v.Z)
}

// Mul returns m·n.
func (m Mat3) Mul(n Mat3) Mat3 {
	return Mat3{n.ApplyTransposed(m.X), n.ApplyTransposed(m.Y), n.ApplyTransposed(m.Z)}
}

// Transposed returns mᵀ.
func (m Mat3) Transposed() Mat3 {
	return Mat3{Vec3{m.X.X, m.Y.X, m.Z.X}, Vec3{m.X.Y, m.Y.Y, m.Z.Y}, Vec3{m.X.Z, m.Y.Z, m.Z.Z}}
}

// Determinant returns the determinant of m.
func (m Mat3) Determinant() float64 { return m.X.Dot(m.Y.Cross(m.Z)) }

// Inverse returns m⁻¹, which is not finite if m is singular.
func (m Mat3) Inverse() Mat3 {
	cofactors := Mat3{m.Y.Cross(m.Z), m.Z.Cross(m.X), m.X.Cross(m.Y)}
	return cofactors.Transposed().Scale(1 / m.X.Dot(cofactors.X))
}

// Rotated returns R·m·Rᵀ: a tensor, such as an inertia, turned by q.
func (m Mat3) Rotated(q Quat) Mat3 {
	r := q.Matrix()
	return r.Mul(m).Mul(r.Transposed())
}

// IsFinite reports whether no entry is infinite or NaN.
func (m Mat3) IsFinite() bool { return m.X.IsFinite() && m.Y.IsFinite() && m.Z.IsFinite() }
