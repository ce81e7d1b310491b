package solver

// skyline is the factor L·D·Lᵀ of A + Compliance over the free rows. Row i of L is
// stored from column first[i], the earliest row that shares a body with it, so a
// tower whose rows are in order costs linear time.
type skyline struct {
	rows []*Row
	// L[i][k] is lower[start[i]+k-first[i]].
	first, start []int
	lower        []float64
	// inverse holds 1/D, and zero for a row that has been removed.
	inverse []float64

	// A solve finds the step of impulse that makes good the deficit of speed.
	impulse, deficit, step []float64

	spike, weight []float64 // scratch of remove
	firstOnDof    []int     // scratch of outline: one more than a row's index, or zero
}

// line returns the stored part of row i of L.
func (f *skyline) line(i int) []float64 { return f.lower[f.start[i]:f.start[i+1]] }

// outline sizes the factor for its rows.
func (f *skyline) outline(dofs int) {
	n := len(f.rows)
	if n >= len(f.start) {
		f.reserve(2*n + 1)
	}
	if dofs > len(f.firstOnDof) {
		f.firstOnDof = make([]int, 2*dofs)
	}
	for i, row := range f.rows {
		first := f.claim(row.a, i)
		if row.b.size > 0 {
			first = min(first, f.claim(row.b, i))
		}
		f.first[i], f.start[i+1] = first, f.start[i]+i-first
	}
	for _, row := range f.rows {
		f.firstOnDof[row.a.dof], f.firstOnDof[row.b.dof] = 0, 0
	}
	f.lower = resized(f.lower, f.start[n])
	clear(f.lower)
}

func (f *skyline) reserve(n int) {
	f.first, f.start = make([]int, n), make([]int, n)
	for _, buffer := range []*[]float64{&f.inverse, &f.impulse, &f.deficit, &f.step, &f.spike, &f.weight} {
		*buffer = make([]float64, n)
	}
}

// claim returns the first row that acts on the span's body, which may be row i.
func (f *skyline) claim(s Span, i int) int {
	if f.firstOnDof[s.dof] == 0 {
		f.firstOnDof[s.dof] = i + 1
	}
	return f.firstOnDof[s.dof] - 1
}

func (p *Problem) factorise() {
	f := &p.factor
	f.outline(len(p.Y))
	for i, row := range f.rows {
		line, first := f.line(i), f.first[i]
		p.couple(line, row.a, f.rows[first:i])
		if row.b.size > 0 {
			p.couple(line, row.b, f.rows[first:i])
		}
		// The line holds L·D until it is complete.
		lower, starts := f.lower, f.start[first:i+1]
		for k := 1; k < len(line); k++ {
			end := starts[k+1]
			shared := min(k, end-starts[k])
			line[k] -= dot(line[k-shared:k], lower[end-shared:end])
		}
		pivot := row.mobility
		for k, inverse := range f.inverse[first:i] {
			scaled := float64(line[k] * inverse)
			pivot -= float64(scaled * line[k])
			line[k] = scaled
		}
		// A is semi-definite, so only rounding can make the pivot negative.
		if pivot < 0 {
			pivot = 0
		}
		f.inverse[i] = 1 / (pivot + row.Compliance)
	}
}

func (f *skyline) solve() {
	n := len(f.rows)
	step := f.step[:n]
	for i := range step {
		step[i] = f.deficit[i] - dot(f.line(i), step[f.first[i]:])
	}
	for i := range step {
		step[i] = float64(step[i] * f.inverse[i])
	}
	for i := n - 1; i > 0; i-- {
		addScaled(step[f.first[i]:], f.line(i), -step[i])
	}
}

// remove takes row k out of the factor by a rank-one update of the rows after it
// (method C1 of Gill, Golub, Murray and Saunders), at the cost of about one solve.
func (f *skyline) remove(k int) {
	alpha := 1 / f.inverse[k]
	f.inverse[k] = 0
	clear(f.line(k))
	for i := k + 1; i < len(f.rows); i++ {
		f.spike[i], f.weight[i] = 0, 0
		if f.inverse[i] == 0 {
			continue
		}
		line, first := f.line(i), f.first[i]
		w := 0.0
		if first <= k {
			w, line[k-first] = line[k-first], 0
		}
		for c := max(k+1, first); c < i; c++ {
			w -= float64(f.spike[c] * line[c-first])
			line[c-first] += float64(f.weight[c] * w)
		}
		shrink := 1 / (1 + float64(float64(alpha*f.inverse[i])*float64(w*w)))
		f.inverse[i] = float64(f.inverse[i] * shrink)
		f.spike[i], f.weight[i] = w, float64(float64(alpha*w)*f.inverse[i])
		alpha = float64(alpha * shrink)
	}
}
