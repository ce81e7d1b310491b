package collide

import (
	"slices"

	"github.com/pergola-sim/pergola/server/spatial"
)

// ID names a shape in a [Space]. IDs count up from zero, and that of a removed shape
// is given out again after the next [Space.UpdatePairs].
type ID int32

// Filter says which shapes may collide. It must not care about their order.
type Filter interface {
	Collides(a, b ID) bool
}

// Space holds placed shapes and the pairs of them that are close. The zero value is
// empty. [Space.Collide], [Space.Sweep] and [Space.Meets] may run on several goroutines
// at once, while nothing else does.
type Space struct {
	colliders       []collider
	trails          []trail // by ID
	statics, movers tree
	// planes have no bounds, so they stay out of the trees.
	planes []ID
	// changed lists the colliders whose pairs are out of date.
	changed, unused, near []ID
	pairs                 pairSet
}

type collider struct {
	solid
	rotation spatial.Quat
	// oriented says that the solid's axes follow from rotation. They do in any that has a pair.
	oriented                 bool
	static, changed, removed bool
	// paired marks the partners of the collider whose pairs are being updated.
	paired bool
	leaf   int32
	// inside is the horizon up to which the shape is surely within its padded bounds.
	inside, margin, padding float64
	padded                  bounds
}

// Add places a shape. Static shapes never pair with each other, nor do planes and
// heightmaps.
func (s *Space) Add(shape Shape, pose spatial.Pose, static bool) ID {
	id := ID(len(s.colliders))
	if last := len(s.unused) - 1; last >= 0 {
		id, s.unused = s.unused[last], s.unused[:last]
	} else {
		s.colliders, s.trails = append(s.colliders, collider{}), append(s.trails, trail{})
	}
	if static {
		shape.winding = 0 // It may be a room as well as a rock.
	}
	s.colliders[id], s.trails[id] = collider{solid: solid{Shape: shape}, static: static}, trail{}
	if shape.kind == plane {
		s.planes = append(s.planes, id)
	}
	s.Move(id, pose, 0)
	return id
}

// Remove takes a shape away. Its pairs end at the next [Space.UpdatePairs].
func (s *Space) Remove(id ID) {
	c := &s.colliders[id]
	if c.kind == plane {
		s.planes = slices.DeleteFunc(s.planes, func(other ID) bool { return other == id })
	} else if c.leaf != 0 {
		s.treeOf(c).remove(c.leaf)
	}
	c.leaf, c.removed, c.surface, c.polyhedron = 0, true, nil, nil
	s.Refilter(id)
}

// Refilter has the next [Space.UpdatePairs] ask its filter about a shape again.
func (s *Space) Refilter(id ID) {
	if c := &s.colliders[id]; !c.changed {
		c.changed = true
		s.changed = append(s.changed, id)
	}
}

func (s *Space) treeOf(c *collider) *tree {
	if c.static {
		return &s.statics
	}
	return &s.movers
}

// UpdatePairs brings the pairs up to date, at a cost that follows the number of shapes
// that left their padded bounds. The lists, and the pairs that ended, are valid until
// the next call.
func (s *Space) UpdatePairs(filter Filter) (began, ended []*Pair) {
	s.pairs.startUpdate()
	slices.Sort(s.changed)
	for _, id := range s.changed {
		s.endPairs(id, filter)
	}
	for _, id := range s.changed {
		c := &s.colliders[id]
		c.changed = false
		if c.removed {
			s.unused = append(s.unused, id)
		} else {
			s.beginPairs(id, filter)
		}
	}
	s.changed = s.changed[:0]
	return s.pairs.began, s.pairs.ended
}

func (s *Space) endPairs(id ID, filter Filter) {
	for p := s.FirstPair(id); p != nil; {
		next := p.Next(id)
		if !mayTouch(&s.colliders[p.A], &s.colliders[p.B]) || !filter.Collides(p.A, p.B) {
			s.unlink(p)
			s.pairs.end(p)
		}
		p = next
	}
}

func (s *Space) beginPairs(id ID, filter Filter) {
	s.markPartners(id, true)
	for _, other := range s.candidates(id) {
		if other == id || s.colliders[other].paired {
			continue
		}
		a, b := min(id, other), max(id, other)
		if !s.colliders[a].leads(&s.colliders[b].Shape) {
			a, b = b, a
		}
		if mayTouch(&s.colliders[a], &s.colliders[b]) && filter.Collides(a, b) {
			s.beginChain(a, b)
		}
	}
	s.markPartners(id, false)
}

func (s *Space) beginChain(a, b ID) {
	first := s.pairs.begin(a, b)
	first.first = first
	s.link(first)
	last := first
	for range patchCount(&s.colliders[a].Shape, &s.colliders[b].Shape) - 1 {
		last.More = s.pairs.begin(a, b)
		last = last.More
		last.Extra, last.first = true, first
		s.link(last)
	}
}

func (s *Space) markPartners(id ID, paired bool) {
	for p := s.FirstPair(id); p != nil; p = p.Next(id) {
		s.colliders[p.A+p.B-id].paired = paired
	}
}

// candidates returns the shapes that may be close to one, in the order of their IDs,
// so that the layout of the trees has no say in any result.
func (s *Space) candidates(id ID) []ID {
	c := &s.colliders[id]
	s.near = s.near[:0]
	if c.kind == plane {
		for other := range s.colliders {
			s.near = append(s.near, ID(other))
		}
		return s.near
	}
	s.near = s.movers.overlapping(s.movers.root, &c.padded, append(s.near, s.planes...))
	if !c.static {
		s.near = s.statics.overlapping(s.statics.root, &c.padded, s.near)
	}
	slices.Sort(s.near)
	return s.near
}

// mayTouch reports whether two colliders, of which a leads, make a pair.
func mayTouch(a, b *collider) bool {
	switch {
	case a.removed || b.removed || a.static && b.static || b.kind == plane || b.kind == terrain:
		return false
	case a.kind == plane:
		return b.padded.reaches(&a.solid, a.padding)
	default:
		return a.padded.overlaps(&b.padded)
	}
}

// staticsNear appends the static shapes that may reach into a box.
func (s *Space) staticsNear(b bounds, found []ID) []ID {
	for _, id := range s.planes {
		if c := &s.colliders[id]; c.static && b.reaches(&c.solid, 0) {
			found = append(found, id)
		}
	}
	return s.statics.overlapping(s.statics.root, &b, found)
}

// Collide fills the manifolds of a chain of pairs, given its first, with the points
// whose separation is at most margin.
func (s *Space) Collide(p *Pair, margin float64, scratch *Scratch) {
	a, b := &s.colliders[p.A], &s.colliders[p.B]
	if a.surface != nil || b.surface != nil {
		s.collideSurface(p, margin, scratch)
		return
	}
	scratch.query.begin(&a.solid, &b.solid, margin, &p.cache, &p.Manifold)
	scratch.query.run()
	p.clear = 0
	switch {
	case p.Manifold.Count == 0:
		p.clear = s.trails[p.A].odometer + s.trails[p.B].odometer + scratch.query.gap
	case a.static:
		s.smoothSeam(p.A, false, scratch)
	case b.static:
		s.smoothSeam(p.B, true, scratch)
	}
}
