package rigid

// islands holds this step's groups of units that touch. Static and kinematic
// bodies join nothing together.
type islands struct {
	list []island
	// units and contacts hold those of all islands, each in breadth-first order,
	// which keeps the solver's skyline low.
	units    []*unit
	contacts []*contact
	// size is the degrees of freedom and rows of them all.
	size int
}

type island struct {
	firstUnit, unitEnd, firstContact int
	soft                             bool
}

// few returns how many islands are not worth sharing among workers.
func (s *islands) few() int { return 1 + islandBatch*len(s.list)/(s.size+1) }

func (e *engine) findIslands() {
	s := &e.islands
	s.list, s.units, s.contacts, s.size = s.list[:0], s.units[:0], s.contacts[:0], 0
	visit := e.nextStamp()
	for _, u := range e.awake {
		if u.visited != visit {
			s.list = append(s.list, e.growIsland(u, visit))
		}
	}
}

// growIsland gathers all that a unit touches, waking what sleeps.
func (e *engine) growIsland(seed *unit, visit uint64) island {
	s := &e.islands
	result := island{firstUnit: len(s.units), firstContact: len(s.contacts)}
	var estimate costEstimate
	wasSoft := false
	s.admit(seed, visit, 0)
	for i := result.firstUnit; i < len(s.units); i++ {
		u := s.units[i]
		wasSoft = wasSoft || u.soft
		estimate.add(len(u.joints), u.firstRow)
		e.gatherContacts(u, visit, &estimate)
		u.contactEnd = len(s.contacts)
		s.size += u.dofs + 2*len(u.joints)
	}
	s.size += estimate.rows
	result.unitEnd = len(s.units)
	result.soft = estimate.cost > softenCost || wasSoft && estimate.cost > hardenCost
	return result
}

func (e *engine) gatherContacts(u *unit, visit uint64, estimate *costEstimate) {
	s := &e.islands
	for _, id := range u.colliders {
		for pair := e.space.FirstPair(id); pair != nil; pair = pair.Next(id) {
			if !pair.Touching || pair.Visited == visit {
				continue
			}
			c, firstRow := &e.contacts[pair.Index], u.firstRow
			pair.Visited, s.contacts = visit, append(s.contacts, c)
			if other := e.movers[pair.A+pair.B-id]; other != nil {
				s.admit(other, visit, estimate.rows)
				firstRow = min(firstRow, other.firstRow)
			}
			estimate.add(3*c.count, firstRow)
		}
	}
}

func (s *islands) admit(u *unit, visit uint64, firstRow int) {
	if u.visited == visit {
		return
	}
	if !u.awake {
		u.awake, u.quiet = true, 0
	}
	u.visited, u.firstRow, s.units = visit, firstRow, append(s.units, u)
}

// costEstimate counts the multiply-adds of a skyline factorisation.
type costEstimate struct{ rows, cost int }

// add counts some rows that reach back to an earlier one.
func (c *costEstimate) add(rows, firstRow int) {
	width := c.rows - firstRow + rows/2
	c.rows += rows
	c.cost += rows * width * width / 2
}
