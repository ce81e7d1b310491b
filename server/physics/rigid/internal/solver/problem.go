// Package solver finds the impulses that satisfy an island's constraints.
//
// It works in whitened coordinates, in which the mass matrix is the identity. With
// M = C·Cᵀ, a change of velocity Δv is held as y = Cᵀ·Δv and a Jacobian row J as
// j = C⁻¹·Jᵀ. One vector then does both jobs: j·y is the row's change of speed,
// and an impulse λ adds λ·j to y. The solver knows nothing of bodies or joints.
package solver

import (
	"slices"

	"github.com/pergola-sim/pergola/server/spatial"
)

// Span is the part of a row that acts on one body or tree. The zero value is empty.
type Span struct {
	dof, at, size int32
}

// Warm is what a row carries from one step to the next.
type Warm struct {
	Impulse float64
	// Load is the impulse that the row would carry if no contact had friction.
	Load float64
	// Sliding is true of a friction row whose impulse is at its bound.
	Sliding bool
}

// Row is a constraint on one speed. Where its impulse λ is between its bounds,
// the speed changes by Target - Compliance·λ.
type Row struct {
	a, b Span

	Target, Compliance float64
	Lower, Upper       float64
	Warm

	// A friction row's bounds are ±mu times the impulse of some normal rows.
	mu              float64
	normal, normals int32

	mobility float64
	applied  float64 // the impulse that Y now includes
}

// Mobility returns j·j, the change of speed that a unit impulse makes.
func (r *Row) Mobility() float64 { return r.mobility }

// Rub makes the row one of friction, under count rows from the index first.
func (r *Row) Rub(mu float64, first, count int) {
	r.mu, r.normal, r.normals = mu, int32(first), int32(count)
}

// Problem is the constraints of one island. Its buffers only grow.
type Problem struct {
	// Y holds the effect of forces before Solve, and that of impulses too after it.
	Y    []float64
	Rows []Row

	coefficients []float64
	blockEnds    []int
	factor       skyline
}

// Reset empties the problem and gives it a number of degrees of freedom.
func (p *Problem) Reset(dofs int) {
	p.Y = resized(p.Y, dofs)
	clear(p.Y)
	p.Rows = p.Rows[:0]
	p.coefficients = p.coefficients[:0]
	p.blockEnds = p.blockEnds[:0]
}

// NewSpan returns a span of zero coefficients for size degrees of freedom from
// dof. All spans of one body or tree must start at the same dof. The slice is
// valid until the next call.
func (p *Problem) NewSpan(dof, size int) (Span, []float64) {
	at := len(p.coefficients)
	p.coefficients = slices.Grow(p.coefficients, size)[:at+size]
	j := p.coefficients[at:]
	clear(j)
	return Span{int32(dof), int32(at), int32(size)}, j
}

// Add appends a row that acts on nothing yet. The pointer is valid until the next call.
func (p *Problem) Add() *Row {
	p.Rows = append(p.Rows, Row{})
	return &p.Rows[len(p.Rows)-1]
}

// Attach makes a row act on a body or a tree. It may act on two different ones.
func (p *Problem) Attach(row *Row, s Span) {
	j := p.of(s)
	row.attach(s, dot(j, j))
}

// AttachSix is NewSpan and Attach for six coefficients, given in two halves.
func (p *Problem) AttachSix(row *Row, dof int, u, w spatial.Vec3) {
	at := len(p.coefficients)
	row.attach(Span{int32(dof), int32(at), bodyDofs}, u.Dot(u)+w.Dot(w))
	p.coefficients = append(p.coefficients, u.X, u.Y, u.Z, w.X, w.Y, w.Z)
}

func (r *Row) attach(s Span, mobility float64) {
	if r.mobility += mobility; r.a.size == 0 {
		r.a = s
	} else {
		r.b = s
	}
}

// EndBlock marks the rows added since the last block as one that is solved exactly.
// Rows after the last block are swept.
func (p *Problem) EndBlock() { p.blockEnds = append(p.blockEnds, len(p.Rows)) }

// Solve sets each row's Warm to its answer and adds the impulses to Y. If there is
// more than one block to solve, it goes over them all a number of times.
func (p *Problem) Solve(sweeps int) {
	swept := 0
	if n := len(p.blockEnds); n > 0 {
		swept = p.blockEnds[n-1]
	}
	if swept == len(p.Rows) && len(p.blockEnds) <= 1 {
		p.solveBlock(p.Rows)
		return
	}
	p.relax(p.Rows[swept:], sweeps)
}

func (p *Problem) of(s Span) []float64 { return p.coefficients[s.at : s.at+s.size] }

// excess returns by how much the row's speed is over what its impulse calls for.
// It is the gradient of the cost that the solver lowers.
func (p *Problem) excess(r *Row) float64 {
	excess := float64(r.Compliance*r.applied) - r.Target
	if r.a.size == bodyDofs {
		excess += dot6(sixAt(p.coefficients, r.a.at), sixAt(p.Y, r.a.dof))
	} else {
		excess += dot(p.of(r.a), p.Y[r.a.dof:])
	}
	if r.b.size == bodyDofs {
		excess += dot6(sixAt(p.coefficients, r.b.at), sixAt(p.Y, r.b.dof))
	} else if r.b.size > 0 {
		excess += dot(p.of(r.b), p.Y[r.b.dof:])
	}
	return excess
}

// apply changes the row's impulse to a new value.
func (p *Problem) apply(r *Row, impulse float64) {
	if impulse != r.applied {
		p.change(r, impulse)
	}
}

func (p *Problem) change(r *Row, impulse float64) {
	change := impulse - r.applied
	r.applied = impulse
	if r.a.size == bodyDofs {
		addScaled6(sixAt(p.Y, r.a.dof), sixAt(p.coefficients, r.a.at), change)
	} else {
		addScaled(p.Y[r.a.dof:], p.of(r.a), change)
	}
	if r.b.size == bodyDofs {
		addScaled6(sixAt(p.Y, r.b.dof), sixAt(p.coefficients, r.b.at), change)
	} else if r.b.size > 0 {
		addScaled(p.Y[r.b.dof:], p.of(r.b), change)
	}
}

// couple adds to line the entries of A = J·M⁻¹·Jᵀ that one span has with some rows.
func (p *Problem) couple(line []float64, s Span, rows []*Row) {
	line = line[:len(rows)]
	for k, row := range rows {
		t := &row.a
		if t.dof != s.dof {
			if t = &row.b; t.dof != s.dof {
				continue
			}
		}
		// Spans of a free body, or of a tree on one, share the first six.
		shared, done, sum := min(s.size, t.size), int32(0), line[k]
		if shared >= bodyDofs {
			done, sum = bodyDofs, sum+dot6(sixAt(p.coefficients, s.at), sixAt(p.coefficients, t.at))
		}
		for ; done < shared; done++ {
			sum += float64(p.coefficients[s.at+done] * p.coefficients[t.at+done])
		}
		line[k] = sum
	}
}

// frictionBound returns the most that a friction row can hold under its normal rows.
func (p *Problem) frictionBound(r *Row) float64 {
	load := 0.0
	for i := r.normal; i < r.normal+r.normals; i++ {
		load += p.Rows[i].applied
	}
	return float64(r.mu * load)
}
