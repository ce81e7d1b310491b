package solver

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// randomProblem returns bodies of mixed sizes with rows among them, many redundant.
func randomProblem(random *rand.Rand, compliance float64) *Problem {
	var starts, sizes []int
	dofs := 0
	for range 1 + random.IntN(6) {
		size := []int{1, 3, bodyDofs, bodyDofs, 9}[random.IntN(5)]
		starts, sizes, dofs = append(starts, dofs), append(sizes, size), dofs+size
	}
	p := new(Problem)
	p.Reset(dofs)
	for i := range p.Y {
		p.Y[i] = random.NormFloat64()
	}
	span := func(body int) Span {
		s, j := p.NewSpan(starts[body], sizes[body]-random.IntN(2)*random.IntN(sizes[body]))
		for i := range j {
			j[i] = random.NormFloat64()
		}
		return s
	}
	for range 1 + random.IntN(60) {
		a, b := random.IntN(len(starts)), random.IntN(len(starts))
		row := p.Add()
		if p.Attach(row, span(a)); a != b {
			p.Attach(row, span(b))
		}
		row.Target, row.Compliance, row.Upper = -random.Float64(), compliance*row.Mobility(), math.Inf(1)
		row.Load = random.NormFloat64()
		if random.IntN(2) == 0 {
			row.Target, row.Lower, row.Upper = random.NormFloat64(), -random.Float64(), random.Float64()
		}
	}
	return p
}

// checkOptimal works out each row's speed afresh from the forces and the impulses.
func checkOptimal(t *testing.T, p *Problem, forces []float64, tolerance float64) {
	t.Helper()
	dense := make([][]float64, len(p.Rows))
	for i, row := range p.Rows {
		dense[i] = make([]float64, len(forces))
		copy(dense[i][row.a.dof:], p.of(row.a))
		copy(dense[i][row.b.dof:], p.of(row.b))
		addScaled(forces, dense[i], row.Impulse)
	}
	for i := range forces {
		if math.Abs(forces[i]-p.Y[i]) > 1e-9 {
			t.Fatalf("Y[%d] is %g, but the impulses make it %g", i, p.Y[i], forces[i])
		}
	}
	for i, row := range p.Rows {
		excess := dot(dense[i], forces) + row.Compliance*row.Impulse - row.Target
		if row.Impulse < row.Lower || row.Impulse > row.Upper ||
			excess > tolerance && row.Impulse > row.Lower || excess < -tolerance && row.Impulse < row.Upper {
			t.Fatalf("row %d has the impulse %g in [%g, %g] and misses by %g", i, row.Impulse, row.Lower, row.Upper, excess)
		}
	}
}

func TestExactSolveMeetsTheConditionsOfOptimality(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, compliance := range []float64{1e-5, 1e-9} {
		for range 1000 {
			p := randomProblem(random, compliance)
			forces := slices.Clone(p.Y)
			p.EndBlock()
			p.Solve(1)
			checkOptimal(t, p, forces, 1e-8)
		}
	}
}

func TestSweepsAndBlocksReachTheSameAnswer(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 100 {
		p := randomProblem(random, 0.1)
		forces := slices.Clone(p.Y)
		p.blockEnds = []int{len(p.Rows) / 3, len(p.Rows) / 2}
		p.Solve(2000)
		checkOptimal(t, p, forces, 1e-8)
	}
}

func TestFrictionIsBoundedByItsNormalRows(t *testing.T) {
	for _, exact := range []bool{true, false} {
		for push, held := range map[float64]float64{0.9: 0.9, 3: 1} {
			var p Problem
			p.Reset(2)
			p.Y[0], p.Y[1] = -2, push
			for i := range 2 {
				span, j := p.NewSpan(0, 2)
				j[i] = 1
				row := p.Add()
				row.Upper = math.Inf(1)
				p.Attach(row, span)
			}
			p.Rows[1].Rub(0.5, 0, 1)
			if exact {
				p.EndBlock()
			}
			p.Solve(1)
			if got := p.Rows[1].Warm; math.Abs(got.Impulse+held) > 1e-12 || got.Sliding != (held < push) {
				t.Errorf("exact: %v; against a push of %g friction is %+v, want %g", exact, push, got, -held)
			}
		}
	}
}
