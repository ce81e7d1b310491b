package tree

import (
	"math"

	"github.com/pergola-sim/pergola/server/physics/rigid/internal/solver"
	"github.com/pergola-sim/pergola/server/spatial"
)

// leastLeverage is how far, in radians or in sizes of the loop, a unit motion of the
// joints must open a loop in some direction for that direction to be held. Without
// it a planar linkage whose axes were written with 1.57 for π/2 would bind.
const leastLeverage = 4e-3

// loop welds a phantom to the body that it is a part of.
type loop struct {
	phantom, original *Body
	cut               vec3 // where they are held together, in the body's frame

	// The rows of this step: where they act, their unit wrenches, and the first one's index.
	point    vec3
	wrenches [freeDofs]vector
	rank     int
	firstRow int
	// impulse is what the phantom received at the point in the last step.
	impulse spatial.Wrench
}

func (l *loop) addRows(p *solver.Problem, h float64) {
	t := l.phantom.node.tree
	here, there := l.phantom.Pose.Apply(l.cut), l.original.Pose.Apply(l.cut)
	l.point = here.Add(there).Scale(0.5)
	twist := l.phantom.Pose.Rotation.Mul(l.original.Pose.Rotation.Inverse())
	gap := vector{spatial.V(twist.X, twist.Y, twist.Z).Scale(math.Copysign(2, twist.W)), here.Sub(there)}
	if widest := max(gap.angular.Length(), gap.linear.Length()); widest > closingSpeed*h {
		gap.setSum(&vector{}, &gap, closingSpeed*h/widest)
	}
	l.findWrenches(l.point.Sub(t.origin))
	l.firstRow = len(p.Rows)
	var site Site
	site.Set(l.phantom, l.original, l.point)
	for i := range l.wrenches[:l.rank] {
		w := &l.wrenches[i]
		row := site.AddRow(p, w.linear, w.angular)
		row.Target -= w.dot(&gap) / h
		row.Lower, row.Upper, row.Compliance = -unbounded, unbounded, t.compliance(row)
	}
}

func (l *loop) keepImpulse(p *solver.Problem) {
	var sum vector
	for i := range l.wrenches[:l.rank] {
		sum.setSum(&sum, &l.wrenches[i], p.Rows[l.firstRow+i].Impulse)
	}
	l.impulse = spatial.Wrench{Force: sum.linear, Torque: sum.angular}
}

// path yields the axes between the phantom and its original.
func (l *loop) path(yield func(*node) bool) {
	a, b := l.phantom.node, l.original.node
	for a != b {
		if a.end < b.end {
			a, b = b, a
		}
		if a.base != nil || !yield(a) {
			return
		}
		a = a.parent
	}
}

// findWrenches finds a basis of the ways in which the joints can open the loop, by a
// pivoted Cholesky factorisation of J·Jᵀ. A planar loop has three, not six.
func (l *loop) findWrenches(point vec3) {
	size := 0.0
	for n := range l.path {
		size = max(size, n.s.at(point).Length()*n.axis.turn)
	}
	if size < 1e-6 {
		size = 1
	}
	var gram gramMatrix
	for n := range l.path {
		linear := n.s.at(point)
		if n.axis.turn != 0 {
			linear = linear.Scale(1 / size)
		}
		gram.addOuter([...]float64{n.s.angular.X, n.s.angular.Y, n.s.angular.Z, linear.X, linear.Y, linear.Z}, 1)
	}
	for l.rank = 0; l.rank < freeDofs; l.rank++ {
		column, found := gram.takePivot()
		if !found {
			return
		}
		l.wrenches[l.rank] = vector{load(column[:]), load(column[3:]).Scale(1 / size)}
	}
}

type gramMatrix [freeDofs][freeDofs]float64

func (g *gramMatrix) addOuter(v [freeDofs]float64, scale float64) {
	for i := range g {
		for k := range g {
			g[i][k] += float64(scale * v[i] * v[k])
		}
	}
}

// takePivot removes the column with the largest diagonal entry, and returns it
// scaled to make that entry one.
func (g *gramMatrix) takePivot() (column [freeDofs]float64, found bool) {
	best := 0
	for i := range g {
		if g[i][i] > g[best][best] {
			best = i
		}
	}
	pivot := g[best][best]
	if !(pivot > leastLeverage*leastLeverage) {
		return column, false
	}
	for i, entry := range g[best] {
		column[i] = entry / pivot
	}
	g.addOuter(column, -pivot)
	return column, true
}
