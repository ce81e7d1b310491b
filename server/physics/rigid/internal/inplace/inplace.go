// Package inplace writes results that are too large for registers straight to where they
// belong. Go would build one on the stack and copy it in wider pieces, which stalls the processor.
package inplace

import "github.com/pergola-sim/pergola/server/spatial"

// Rotation sets three vectors to the rows of q.Matrix().
func Rotation(x, y, z *spatial.Vec3, q spatial.Quat) {
	u := spatial.V(q.X, q.Y, q.Z)
	twice := u.Add(u)
	square, mixed, w := u.Mul(twice), spatial.V(q.Y, q.X, q.X).Mul(spatial.V(twice.Z, twice.Z, twice.Y)), twice.Scale(q.W)
	*x = spatial.V(1-square.Y-square.Z, mixed.Z-w.Z, mixed.Y+w.Y)
	*y = spatial.V(mixed.Z+w.Z, 1-square.X-square.Z, mixed.X-w.X)
	*z = spatial.V(mixed.Y-w.Y, mixed.X+w.X, 1-square.X-square.Y)
}
