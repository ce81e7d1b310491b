package collide

import "math"

// At the true normal n, the offset between the two support points is parallel to n.
// Newton's method gets there in two or three steps from last step's normal, to a
// precision that GJK and EPA reach on curved surfaces only after dozens.
//
// A support point jumps from one end of a straight line to the other as n passes the
// perpendicular. So a shape that touches with such a ridge holds n perpendicular to
// it, and the point is free to slide along it instead.

// ridges says which of the two shapes touch with a straight line.
type ridges uint8

const (
	ridgeOfA ridges = 1 << iota
	ridgeOfB
	bothRidges = ridgeOfA | ridgeOfB
)

const (
	maxNewtonSteps = 8
	// maxNewtonTurn is the longest step, in radians.
	maxNewtonTurn = 0.3
)

// refine looks near a guess for a locally best normal whose separation is at least floor.
func (q *query) refine(guess vec, floor float64) (witness, bool) {
	var possible ridges
	if r, ok := q.a.ridge(guess); ok && math.Abs(r.along.Dot(guess)) < nearRidge {
		possible |= ridgeOfA
	}
	if r, ok := q.b.ridge(guess.Neg()); ok && math.Abs(r.along.Dot(guess)) < nearRidge {
		possible |= ridgeOfB
	}
	for change := range bothRidges + 1 {
		mode := q.cache.ridges ^ change
		if mode&^possible != 0 {
			continue
		}
		if w, ok := q.converge(mode, guess); ok && w.separation >= floor {
			q.cache.ridges = mode
			return w, true
		}
	}
	return witness{}, false
}

// newtonStep is the state at one normal, and the next normal to try. The zero value
// says that there is no optimum here.
type newtonStep struct {
	onA, onB, next vec
	// overrun is how far the points would have to slide past the ends of their ridges
	// to face each other. If they need not, a normal that has settled is an optimum.
	overrun float64
}

func (q *query) converge(mode ridges, n vec) (witness, bool) {
	for range maxNewtonSteps {
		var step newtonStep
		switch mode {
		case bothRidges:
			step = stepRidges(q.a, q.b, n)
		case ridgeOfA:
			step = stepRidge(q.a, q.b, n)
		case ridgeOfB:
			step = stepRidge(q.b, q.a, n.Neg())
			step.onA, step.onB, step.next = step.onB, step.onA, step.next.Neg()
		default:
			step = stepSmooth(q.a, q.b, n)
		}
		if step.next == (vec{}) {
			break
		}
		if squared(step.next.Sub(n)) < normalTolerance*normalTolerance {
			if step.overrun > depthTolerance*q.size {
				break
			}
			// On a nearly flat surface a tiny turn still moves the point far.
			if between := step.onB.Sub(step.onA); flatten(between, n).Length() <= clipSlack*q.size {
				return coreWitness(q.a, q.b, n, step.onB, between.Dot(n)), true
			}
		}
		n = step.next
	}
	return witness{}, false
}

// stepSmooth turns n freely: vertices, rims and ellipsoids.
func stepSmooth(a, b *solid, n vec) newtonStep {
	onA, onB := a.support(n), b.support(n.Neg())
	between := onB.Sub(onA)
	gap := between.Dot(n)
	u := perpendicular(n)
	v := n.Cross(u)
	rollU := a.roll(onA, n, u).Add(b.roll(onB, n.Neg(), u))
	rollV := a.roll(onA, n, v).Add(b.roll(onB, n.Neg(), v))
	uu, uv, vv := rollU.Dot(u)+gap, rollU.Dot(v), rollV.Dot(v)+gap
	determinant := float64(uu*vv) - float64(uv*uv)
	if !(uu > 0 && determinant > 0) {
		return newtonStep{}
	}
	x, y := between.Dot(u), between.Dot(v)
	turn := u.Scale((float64(vv*x)-float64(uv*y))/determinant).AddScaled(v, (float64(uu*y)-float64(uv*x))/determinant)
	if length := turn.Length(); length > maxNewtonTurn {
		turn = turn.Scale(maxNewtonTurn / length)
	}
	return newtonStep{onA, onB, n.Add(turn).Normalized(), 0}
}

// stepRidge turns n about a ridge of a.
func stepRidge(a, b *solid, n vec) newtonStep {
	ridge, _ := a.ridge(n)
	level := flatten(n, ridge.along).Normalized()
	onB := b.support(level.Neg())
	t := onB.Sub(ridge.centre).Dot(ridge.along)
	return turnAbout(a, b, ridge.along, level, ridge.at(clamp(t, ridge.half)), onB)
}

// turnAbout takes a step about an axis, from a normal at right angles to it.
func turnAbout(a, b *solid, axis, n, onA, onB vec) newtonStep {
	between, across := onB.Sub(onA), n.Cross(axis)
	radius := a.roll(onA, n, across).Add(b.roll(onB, n.Neg(), across)).Dot(across) + between.Dot(n)
	if !(radius > 0) {
		return newtonStep{}
	}
	turn := clamp(between.Dot(across)/radius, maxNewtonTurn)
	return newtonStep{onA, onB, n.AddScaled(across, turn).Normalized(), math.Abs(between.Dot(axis))}
}

// stepRidges takes n to the common normal of two ridges, or turns it about both if
// they are parallel.
func stepRidges(a, b *solid, n vec) newtonStep {
	ridgeA, _ := a.ridge(n)
	ridgeB, _ := b.ridge(n.Neg())
	onA, onB := closestPoints(ridgeA, ridgeB)
	common, sine := direction(ridgeA.along.Cross(ridgeB.along), vec{})
	if sine < parallelSine {
		return turnAbout(a, b, ridgeA.along, flatten(n, ridgeA.along).Normalized(), onA, onB)
	}
	cosine := common.Dot(n)
	if math.Abs(cosine) < nearFace {
		return newtonStep{}
	}
	return newtonStep{onA, onB, common.Scale(math.Copysign(1, cosine)), flatten(onB.Sub(onA), common).Length()}
}
