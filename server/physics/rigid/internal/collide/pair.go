package collide

import "slices"

// Pair is two shapes that are close. It stays at one address until it ends. Most pairs
// are only passed over, so it is small, and what that needs comes first.
type Pair struct {
	// links chain the pairs of A and those of B.
	links [2]link
	A, B  ID
	// clear is the sum of the shapes' odometers up to which they cannot touch.
	clear float64
	// Visited and Touching are the caller's, and start as zero.
	Visited  uint64
	Touching bool
	// Shapes that are not convex touch in several patches. They get a chain of pairs,
	// which begin and end together. More leads along it, and Extra marks all but the first.
	Extra bool
	// position is the pair's place among the live ones.
	position int32
	More     *Pair
	// first is the start of the chain.
	first *Pair

	// Index is a small number that no other live pair has, to index the caller's own
	// data by. It is given out again once the pair has been reported as ended.
	Index int
	*findings
}

// findings is what the narrow phase keeps for a pair.
type findings struct {
	// Manifold is what [Space.Collide] last found. Callers only read it.
	Manifold Manifold
	cache    cache
}

type link struct{ previous, next *Pair }

func (p *Pair) link(id ID) *link {
	if id == p.A {
		return &p.links[0]
	}
	return &p.links[1]
}

// Next returns the next pair of one of this pair's shapes, or nil.
func (p *Pair) Next(id ID) *Pair { return p.link(id).next }

// FirstPair returns the first of a shape's pairs, or nil.
func (s *Space) FirstPair(id ID) *Pair { return s.trails[id].first }

// Pairs returns the live pairs. Their order depends only on the calls made so far.
func (s *Space) Pairs() []*Pair { return s.pairs.live }

func (s *Space) link(p *Pair) {
	for _, id := range [2]ID{p.A, p.B} {
		s.colliders[id].orient()
		c := &s.trails[id]
		if c.first != nil {
			c.first.link(id).previous = p
		}
		p.link(id).next, c.first = c.first, p
	}
}

func (s *Space) unlink(p *Pair) {
	for _, id := range [2]ID{p.A, p.B} {
		l := p.link(id)
		if l.previous != nil {
			l.previous.link(id).next = l.next
		} else {
			s.trails[id].first = l.next
		}
		if l.next != nil {
			l.next.link(id).previous = l.previous
		}
	}
}

// pairSet owns the pairs. It makes them in blocks and never gives one back.
type pairSet struct {
	live, spare, began, ended []*Pair
	made                      int
}

func (set *pairSet) startUpdate() {
	set.spare = append(set.spare, set.ended...)
	set.began, set.ended = set.began[:0], set.ended[:0]
}

func (set *pairSet) begin(a, b ID) *Pair {
	if len(set.spare) == 0 {
		set.grow()
	}
	last := len(set.spare) - 1
	p := set.spare[last]
	*p = Pair{A: a, B: b, Index: p.Index, position: int32(len(set.live)), findings: p.findings}
	*p.findings = findings{}
	set.spare, set.live, set.began = set.spare[:last], append(set.live, p), append(set.began, p)
	return p
}

func (set *pairSet) end(p *Pair) {
	last := len(set.live) - 1
	moved := set.live[last]
	set.live[p.position], moved.position = moved, p.position
	set.live, set.ended = set.live[:last], append(set.ended, p)
}

// grow adds half as many pairs again, and room for all of them in every list.
func (set *pairSet) grow() {
	block := make([]Pair, max(16, set.made/2))
	found := make([]findings, len(block))
	total := set.made + len(block)
	for _, list := range [...]*[]*Pair{&set.live, &set.spare, &set.began, &set.ended} {
		*list = slices.Grow(*list, total-len(*list))
	}
	for i := len(block) - 1; i >= 0; i-- {
		block[i].Index, block[i].findings = set.made+i, &found[i]
		set.spare = append(set.spare, &block[i])
	}
	set.made = total
}
