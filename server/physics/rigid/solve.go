package rigid

import "github.com/pergola-sim/pergola/server/physics/rigid/internal/solver"

// solveSome takes some islands through the step. It writes only to their own units and contacts.
func (e *engine) solveSome(worker, first, end int) {
	if e.profile.sampling {
		e.workers[worker].clock.lap()
	}
	for _, island := range e.islands.list[first:end] {
		e.solveIsland(&e.workers[worker], island)
	}
}

func (e *engine) solveIsland(w *worker, island island) {
	p, units := &w.problem, e.islands.units[island.firstUnit:island.unitEnd]
	contacts := e.islands.contacts[island.firstContact:units[len(units)-1].contactEnd]
	w.h = e.h
	e.applyForces(p, units)
	e.endIslandStage(w, forcesStage)
	if island.soft {
		e.addSoftRows(&w.rowWriter, units, contacts)
	} else {
		e.addExactRows(&w.rowWriter, units, island.firstContact)
	}
	e.endIslandStage(w, rowsStage)
	if len(p.Rows) > 0 {
		p.Solve(e.soft.sweeps)
	}
	e.endIslandStage(w, impulsesStage)
	for _, c := range contacts {
		c.keepImpulses(p, e.h)
	}
	for _, u := range units {
		u.soft, u.h = island.soft, e.h
		if !u.mechanism.End(p, e.h) {
			u.diverged = true
			e.forgetImpulses(u)
		} else if u.tree == nil {
			e.stopTunnelling(w, u.bodies[0])
		}
	}
	if e.settle(units) {
		for _, u := range units {
			u.awake = false
			u.mechanism.Stop()
		}
	}
	for _, u := range units {
		e.finishUnit(u)
	}
	e.endIslandStage(w, motionStage)
}

// applyForces starts the problem. A unit whose forces alone blow it up is stopped
// before it can spoil its neighbours.
func (e *engine) applyForces(p *solver.Problem, units []*unit) {
	dofs := 0
	for _, u := range units {
		dofs += u.dofs
	}
	p.Reset(dofs)
	dof := 0
	for _, u := range units {
		if !u.mechanism.Begin(p, dof, e.h, e.gravity) {
			u.diverged = true
		}
		dof += u.dofs
	}
}

func (e *engine) addExactRows(r *rowWriter, units []*unit, next int) {
	for _, u := range units {
		u.mechanism.AddRows(&r.problem, e.h)
		for ; next < u.contactEnd; next++ {
			e.islands.contacts[next].addRows(r, nil)
		}
	}
	r.problem.EndBlock()
}

// addSoftRows makes an exact block of each robot and its contacts, and leaves the
// other contacts to be swept. A robot still stands on hard ground.
func (e *engine) addSoftRows(r *rowWriter, units []*unit, contacts []*contact) {
	for _, u := range units {
		if u.tree == nil {
			continue
		}
		u.mechanism.AddRows(&r.problem, e.h)
		if e.countPoints(u) <= largestBlock {
			e.addBlockContacts(r, u)
		}
		r.problem.EndBlock()
	}
	for _, c := range contacts {
		if !c.hasRows {
			c.addRows(r, &e.soft)
		}
	}
}

func (e *engine) countPoints(u *unit) (count int) {
	for c := range e.touchesOf(u) {
		count += c.count
	}
	return count
}

func (e *engine) addBlockContacts(r *rowWriter, u *unit) {
	for c := range e.touchesOf(u) {
		switch a, b := c.a.body, c.b.body; {
		case c.hasRows:
		case a.movable && b.movable && a.unit != b.unit:
			c.addRows(r, &e.soft)
		default:
			c.addRows(r, nil)
		}
	}
}

func (e *engine) forgetImpulses(u *unit) {
	for c := range e.touchesOf(u) {
		c.forgetImpulses()
	}
}
