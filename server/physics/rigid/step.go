package rigid

import (
	"slices"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/physics/internal/check"
	"github.com/pergola-sim/pergola/server/physics/rigid/internal/collide"
)

// Step does nothing unless h is positive and finite.
func (e *engine) Step(h float64) *physics.Result {
	r := &e.result
	r.Bodies, r.Joints, r.Diverged = r.Bodies[:0], r.Joints[:0], r.Diverged[:0]
	if !(h > 0 && h <= check.Largest) {
		return r
	}
	e.startProfile()
	e.regroup()
	e.steps++
	if h != e.h {
		e.h, e.soft = h, softnessAt(h)
		for _, u := range e.awake {
			u.placed = false // Its margins are those of another step.
		}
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
	e.reserveResults(e.islands.units)
	e.profile.endStage("islands")
	e.crew.Run(e.solveTask, len(e.islands.list), e.islands.few())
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
	e.moveEditedShapes()
	began, _ := e.space.UpdatePairs(e)
	for _, pair := range began {
		for pair.Index >= len(e.contacts) {
			e.contacts = append(e.contacts, contact{})
		}
		e.contacts[pair.Index] = contact{pair: pair, a: e.colliders[pair.A], b: e.colliders[pair.B]}
	}
	visit := e.nextStamp()
	e.near = e.near[:0]
	for _, u := range e.awake {
		for _, id := range u.colliders {
			e.listNear(id, visit)
		}
	}
	for _, b := range e.disturbed {
		for _, s := range b.shapes {
			e.listNear(s.collider, visit)
		}
	}
}

// moveEditedShapes moves the shapes that the end of the last step did not.
func (e *engine) moveEditedShapes() {
	for _, u := range e.awake {
		if !u.placed {
			for _, b := range u.moving {
				e.moveShapes(b)
			}
		}
	}
	for _, b := range e.disturbed {
		if !b.movable {
			e.moveShapes(b)
		}
	}
}

func (e *engine) listNear(id collide.ID, visit uint64) {
	for pair := e.space.FirstPair(id); pair != nil; pair = pair.Next(id) {
		if !e.space.IsApart(pair) && pair.Visited != visit && !pair.Extra {
			pair.Visited, e.near = visit, append(e.near, pair)
		}
	}
}

// collideSome is the narrow phase of some pairs. A mesh has a chain of them, one for each patch.
func (e *engine) collideSome(worker, first, end int) {
	scratch := &e.workers[worker].scratch
	for _, head := range e.near[first:end] {
		for pair := head; pair != nil; pair = pair.More {
			if c := &e.contacts[pair.Index]; pair.Touching && c.count > 2 {
				p := &c.points
				e.space.Lean(pair, p[0].push.Impulse, p[1].push.Impulse, p[2].push.Impulse, p[3].push.Impulse)
			}
		}
		e.space.Collide(head, e.colliders[head.A].margin+e.colliders[head.B].margin, scratch)
		for pair := head; pair != nil; pair = pair.More {
			c := &e.contacts[pair.Index]
			if pair.Manifold.Count > 0 && !e.isNearMiss(c, scratch) {
				e.refresh(c)
				pair.Touching = true
			} else if pair.Touching {
				c.count, pair.Touching = 0, false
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
	e.reserveResults(e.carriers)
	moving := e.carriers[:0]
	for _, u := range e.carriers {
		if u.awake = u.carrier.IsMoving(); u.awake {
			u.diverged = !u.carrier.Advance(e.h)
			moving = append(moving, u)
		}
		e.writeStates(u)
		e.reportDivergence(u)
	}
	e.carriers = moving
}

// reserveResults gives each unit its place in the result, so that workers can fill it.
func (e *engine) reserveResults(units []*unit) {
	r := &e.result
	bodies, joints := len(r.Bodies), len(r.Joints)
	for _, u := range units {
		u.firstBody, u.firstJoint = bodies, joints
		bodies, joints = bodies+len(u.moving), joints+len(u.hinges)
	}
	r.Bodies, r.Joints = slices.Grow(r.Bodies, bodies-len(r.Bodies))[:bodies], slices.Grow(r.Joints, joints-len(r.Joints))[:joints]
}

func (e *engine) writeStates(u *unit) {
	bodies, joints := e.result.Bodies[u.firstBody:], e.result.Joints[u.firstJoint:]
	for i, b := range u.moving {
		b.writeState(&bodies[i])
	}
	for i, j := range u.hinges {
		j.writeState(&joints[i])
	}
}

// finishUnit does what it can for the result and the next step while the unit is in the cache.
func (e *engine) finishUnit(u *unit) {
	u.placed, u.strayed = true, false
	for _, b := range u.moving {
		u.strayed = e.shiftShapes(b) || u.strayed
	}
	e.writeStates(u)
}

// reportIslands does what workers could not, and lists the units that stay awake.
func (e *engine) reportIslands() {
	e.awake = e.awake[:0]
	for _, u := range e.islands.units {
		e.reportDivergence(u)
		if u.awake {
			e.awake = append(e.awake, u)
		}
		if u.strayed {
			for _, b := range u.moving {
				e.refitShapes(b)
			}
		}
	}
}

func (e *engine) reportDivergence(u *unit) {
	if u.diverged {
		u.diverged = false
		for _, b := range u.moving {
			e.result.Diverged = append(e.result.Diverged, b.id)
		}
	}
}
