package rigid

import (
	"slices"

	"github.com/pergola-sim/pergola/server/physics"
)

// Step does nothing unless h is positive and finite.
func (e *engine) Step(h float64) *physics.Result {
	r := &e.result
	r.Bodies, r.Joints, r.Diverged = r.Bodies[:0], r.Joints[:0], r.Diverged[:0]
	if !(h > 0 && h <= largest) {
		return r
	}
	e.startProfile()
	e.regroup()
	e.steps++
	if h != e.h {
		e.h, e.soft = h, softnessAt(h)
	}
	e.awake, e.carriers = slices.DeleteFunc(e.awake, isDissolved), slices.DeleteFunc(e.carriers, isDissolved)

	e.stirCarriers()
	e.findPairs()
	e.profile.endStage("broad phase")
	e.crew.Run(e.collideTask, len(e.near), pairBatch)
	e.profile.endStage("narrow phase")
	e.wakeDisturbed()
	e.findIslands()
	e.advanceCarriers()
	e.profile.endStage("islands")
	e.crew.Run(e.solveTask, len(e.islands.list), e.islands.batch())
	e.endIslandStages()
	e.reportIslands()
	e.profile.endStage("results")
	e.crew.EndRound()
	return r
}

func isDissolved(u *unit) bool { return u.dissolved }

// stirCarriers keeps awake whatever a moving kinematic body touches or carries.
func (e *engine) stirCarriers() {
	for _, u := range e.carriers {
		for _, b := range u.bodies {
			e.disturb(b)
			for _, j := range b.joints {
				e.wake(j.unit())
			}
		}
	}
}

// findPairs runs the broad phase, and lists the pairs in which a shape may have moved.
func (e *engine) findPairs() {
	for b := range e.activeBodies {
		e.moveShapes(b)
	}
	began, _ := e.space.UpdatePairs(e)
	for _, pair := range began {
		for pair.Index >= len(e.contacts) {
			e.contacts = append(e.contacts, contact{})
		}
		e.contacts[pair.Index] = contact{pair: pair, a: e.colliders[pair.A], b: e.colliders[pair.B]}
	}
	visit := e.nextStamp()
	e.near = e.near[:0]
	for b := range e.activeBodies {
		for c := range e.contactsOf(b) {
			if c.visited != visit && !c.pair.Extra {
				c.visited, e.near = visit, append(e.near, c)
			}
		}
	}
}

// activeBodies yields the bodies that move in this step or were edited before it.
func (e *engine) activeBodies(yield func(*body) bool) {
	for _, u := range e.awake {
		for _, b := range u.bodies {
			if b.movable && !yield(b) {
				return
			}
		}
	}
	for _, b := range e.disturbed {
		if !b.movable && !yield(b) {
			return
		}
	}
}

// collideSome is the narrow phase of some pairs. A mesh has a chain of them, one for each patch.
func (e *engine) collideSome(worker, first, end int) {
	scratch := &e.workers[worker].scratch
	for _, head := range e.near[first:end] {
		for pair := head.pair; pair != nil; pair = pair.More {
			if c := &e.contacts[pair.Index]; c.count > 2 {
				p := &c.points
				e.space.Lean(pair, [...]float64{p[0].push.Impulse, p[1].push.Impulse, p[2].push.Impulse, p[3].push.Impulse})
			}
		}
		e.space.Collide(head.pair, head.a.margin+head.b.margin, scratch)
		for pair := head.pair; pair != nil; pair = pair.More {
			if c := &e.contacts[pair.Index]; pair.Manifold.Count == 0 || e.isNearMiss(c, scratch) {
				c.count = 0
			} else {
				e.refresh(c)
			}
		}
	}
}

func (e *engine) wakeDisturbed() {
	for _, b := range e.disturbed {
		b.disturbed = false
		e.wakeTouching(b)
	}
	clear(e.disturbed)
	e.disturbed = e.disturbed[:0]
}

// advanceCarriers moves the kinematic bodies. Contacts still see them at their Start.
func (e *engine) advanceCarriers() {
	moving := e.carriers[:0]
	for _, u := range e.carriers {
		if u.awake = u.carrier.IsMoving(); u.awake {
			u.diverged = !u.carrier.Advance(e.h)
			moving = append(moving, u)
		}
		e.report(u)
	}
	e.carriers = moving
}

// reportIslands writes the result, and lists the units that stay awake.
func (e *engine) reportIslands() {
	e.awake = e.awake[:0]
	for _, u := range e.islands.units {
		e.report(u)
		if u.awake {
			e.awake = append(e.awake, u)
			continue
		}
		for _, b := range u.bodies {
			e.moveShapes(b)
		}
	}
}

func (e *engine) report(u *unit) {
	r := &e.result
	for _, b := range u.bodies {
		if !b.movable && u.carrier == nil {
			continue
		}
		b.writeState(extend(&r.Bodies))
		if u.diverged {
			r.Diverged = append(r.Diverged, b.id)
		}
	}
	u.diverged = false
	for _, j := range u.joints {
		if len(j.Axes) > 0 {
			j.writeState(extend(&r.Joints))
		}
	}
}

// extend adds a zero element to a list and returns it. Filling it in place is
// measurably faster than building it aside and copying it in.
func extend[T any](list *[]T) *T {
	var zero T
	*list = append(*list, zero)
	return &(*list)[len(*list)-1]
}
