package solver

import "math"

const (
	// maxRounds caps the factorisations of one minimisation. The impulses are then
	// within their bounds and better than before, and the next step goes on from them.
	maxRounds = 24
	// exactSpeed, in m/s or rad/s, is the miss that counts as none.
	exactSpeed = 1e-10
)

// solveBlock solves rows exactly while all other impulses stay as they are. As in
// DART, a solve without friction sets the friction bounds, which makes the second
// solve a convex problem with one answer.
func (p *Problem) solveBlock(rows []Row) {
	rubs := false
	for i := range rows {
		row := &rows[i]
		if row.normals > 0 {
			row.Lower, row.Upper, rubs = 0, 0, true
			p.apply(row, 0)
		} else {
			p.apply(row, clamp(row.Load, row.Lower, row.Upper))
		}
	}
	p.minimise(rows)
	for i := range rows {
		row := &rows[i]
		row.Load = row.applied
		if row.normals > 0 {
			row.Upper = p.frictionBound(row)
			row.Lower = -row.Upper
		}
	}
	if rubs {
		p.resume(rows)
		p.minimise(rows)
	}
	for i := range rows {
		row := &rows[i]
		row.Impulse = row.applied
		row.Sliding = row.normals > 0 && row.Upper > 0 && math.Abs(row.applied) >= row.Upper
	}
}

// resume starts each row from its last impulse, and a sliding one from its new bound.
func (p *Problem) resume(rows []Row) {
	for i := range rows {
		row := &rows[i]
		if row.Sliding {
			p.apply(row, math.Copysign(row.Upper, row.Impulse))
		} else {
			p.apply(row, clamp(row.Impulse, row.Lower, row.Upper))
		}
	}
}

// minimise lowers ½·|y|² + Σ(½·Compliance·λ² - Target·λ) over the box of bounds by
// an active-set method. The cost falls in every round, so it cannot cycle.
func (p *Problem) minimise(rows []Row) {
	// An island at rest needs the same impulses as in the last step.
	if p.isOptimal(rows, true) {
		return
	}
	free := p.factor.rows[:0]
	for i := range rows {
		if row := &rows[i]; row.Lower < row.applied && row.applied < row.Upper {
			free = append(free, row)
		}
	}
	for range maxRounds {
		p.factor.rows = free
		p.factorise()
		updated := p.descend()
		if p.isOptimal(rows, updated) {
			return
		}
		free = free[:0]
		for i := range rows {
			if row := &rows[i]; row.Lower < row.applied && row.applied < row.Upper || row.Lower != row.Upper && p.wantsRelease(row) {
				free = append(free, row)
			}
		}
	}
	p.factor.rows = free
}

// wantsRelease reports whether a row that is at one of two different bounds would do better inside.
func (p *Problem) wantsRelease(row *Row) bool {
	if row.applied <= row.Lower {
		return p.excess(row) < -exactSpeed
	}
	return p.excess(row) > exactSpeed
}

// isOptimal need not check the free rows after a solve with a fresh factor.
func (p *Problem) isOptimal(rows []Row, checkFree bool) bool {
	for i := range rows {
		row := &rows[i]
		if row.applied <= row.Lower || row.applied >= row.Upper {
			if row.Lower != row.Upper && p.wantsRelease(row) {
				return false
			}
		} else if checkFree && math.Abs(p.excess(row)) > exactSpeed {
			return false
		}
	}
	return true
}

// descend moves the factor's rows to the lowest cost. A row that meets a bound on
// the way stays there and leaves the factor. It reports whether any did.
func (p *Problem) descend() (updated bool) {
	f := &p.factor
	for i, row := range f.rows {
		f.impulse[i], f.deficit[i] = row.applied, -p.excess(row)
	}
	for range len(f.rows) {
		f.solve()
		reach, blocker := f.longestStep()
		for i, row := range f.rows {
			f.impulse[i] = clamp(f.impulse[i]+float64(reach*f.step[i]), row.Lower, row.Upper)
		}
		if blocker < 0 {
			break
		}
		updated = true
		f.stopAt(blocker, reach)
	}
	for i, row := range f.rows {
		p.apply(row, f.impulse[i])
	}
	return updated
}

// longestStep returns how much of step the bounds allow, and the row that limits it, or -1.
func (f *skyline) longestStep() (reach float64, blocker int) {
	reach, blocker = 1, -1
	for i, row := range f.rows {
		step := f.step[i]
		end := f.impulse[i] + float64(reach*step)
		if end > row.Upper && step > 0 {
			reach, blocker = (row.Upper-f.impulse[i])/step, i
		} else if end < row.Lower && step < 0 {
			reach, blocker = (row.Lower-f.impulse[i])/step, i
		}
	}
	return reach, blocker
}

// stopAt fixes the blocker at its bound after a part of the step, with any other
// row that is pressing on one.
func (f *skyline) stopAt(blocker int, reach float64) {
	for i, row := range f.rows {
		f.deficit[i] = float64(f.deficit[i] * (1 - reach))
		if f.step[i] == 0 {
			continue
		}
		bound := row.Lower
		if f.step[i] > 0 {
			bound = row.Upper
		}
		if i == blocker || f.impulse[i] == bound {
			f.impulse[i], f.deficit[i] = bound, 0
			f.remove(i)
		}
	}
}
