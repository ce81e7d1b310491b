package solver

import "math"

// relax improves last step's impulses by projected Gauss-Seidel. The blocks come
// last in each round, so that motors and loops hold exactly.
func (p *Problem) relax(swept []Row, sweeps int) {
	for i := range p.Rows {
		row := &p.Rows[i]
		p.apply(row, row.Impulse)
	}
	for range sweeps {
		p.sweep(swept)
		first := 0
		for _, end := range p.blockEnds {
			p.solveBlock(p.Rows[first:end])
			first = end
		}
	}
	for i := range swept {
		row := &swept[i]
		row.Warm = Warm{row.applied, row.applied, row.normals > 0 && math.Abs(row.applied) >= row.Upper}
	}
}

func (p *Problem) sweep(rows []Row) {
	for i := range rows {
		row := &rows[i]
		if row.normals > 0 {
			row.Upper = p.frictionBound(row)
			row.Lower = -row.Upper
			if row.Upper == 0 && row.applied == 0 {
				continue
			}
		}
		// Each row waits on the one before, but need not for this division.
		mass := 1 / (row.mobility + row.Compliance)
		wanted := row.applied - float64(mass*p.excess(row))
		p.apply(row, clamp(wanted, row.Lower, row.Upper))
	}
}
