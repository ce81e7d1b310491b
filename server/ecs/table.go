package ecs

import (
	"math/bits"
	"slices"
)

const pageSize = 64

// table maps entities to values. A page covers 64 consecutive ids and packs the
// values of those present, so a look-up is two indexings and a population count,
// a rare component costs little memory, and iteration is in the order of ids.
type table[T any] struct {
	pages []page[T]
	count int
}

type page[T any] struct {
	present uint64
	values  []T
}

func locate(e Entity) (pageIndex, bit uint64) {
	return uint64(e) / pageSize, 1 << (uint64(e) % pageSize)
}

func (p *page[T]) rank(bit uint64) int { return bits.OnesCount64(p.present & (bit - 1)) }

// find returns a pointer that is good until the next insert or delete, or nil.
func (t *table[T]) find(e Entity) *T {
	index, bit := locate(e)
	if index >= uint64(len(t.pages)) {
		return nil
	}
	p := &t.pages[index]
	if p.present&bit == 0 {
		return nil
	}
	return &p.values[p.rank(bit)]
}

// insert adds a zero value for an entity that has none.
func (t *table[T]) insert(e Entity) *T {
	index, bit := locate(e)
	for index >= uint64(len(t.pages)) {
		t.pages = append(t.pages, page[T]{})
	}
	var zero T
	p := &t.pages[index]
	at, last := p.rank(bit), len(p.values)
	if p.values = append(p.values, zero); at < last {
		copy(p.values[at+1:], p.values[at:])
		p.values[at] = zero
	}
	p.present |= bit
	t.count++
	return &p.values[at]
}

func (t *table[T]) deleteAll() {
	for i := range t.pages {
		if p := &t.pages[i]; p.present != 0 {
			clear(p.values)
			p.present, p.values = 0, p.values[:0]
		}
	}
	t.count = 0
}

func (t *table[T]) delete(e Entity) bool {
	if t.find(e) == nil {
		return false
	}
	index, bit := locate(e)
	p := &t.pages[index]
	at := p.rank(bit)
	p.values = slices.Delete(p.values, at, at+1)
	p.present &^= bit
	t.count--
	return true
}

// release frees the page of e if it is empty. Pages otherwise keep their room,
// so that commands can be set and cleared in every step without allocating.
func (t *table[T]) release(e Entity) {
	if index, _ := locate(e); index < uint64(len(t.pages)) && t.pages[index].present == 0 {
		t.pages[index].values = nil
	}
}

// after returns the first entity above e that has a value, or None. Stepping by
// id lets a loop add and remove values as it goes.
func (t *table[T]) after(e Entity) (Entity, *T) {
	if t.count == 0 {
		return None, nil
	}
	index, bit := locate(e + 1)
	for wanted := ^(bit - 1); index < uint64(len(t.pages)); index, wanted = index+1, ^uint64(0) {
		p := &t.pages[index]
		if left := p.present & wanted; left != 0 {
			offset := bits.TrailingZeros64(left)
			return Entity(index*pageSize) + Entity(offset), &p.values[p.rank(1<<offset)]
		}
	}
	return None, nil
}

// entitySet is a set whose cost to list and to empty follows its size.
type entitySet struct {
	words []uint64
	used  []uint64 // indices of the words that are not zero
}

func (s *entitySet) add(e Entity) {
	index, bit := locate(e)
	for index >= uint64(len(s.words)) {
		s.words = append(s.words, 0)
	}
	if s.words[index] == 0 {
		s.used = append(s.used, index)
	}
	s.words[index] |= bit
}

// drain empties the set and returns what was in it, in order.
func (s *entitySet) drain() []Entity {
	slices.Sort(s.used)
	count := 0
	for _, index := range s.used {
		count += bits.OnesCount64(s.words[index])
	}
	entities := make([]Entity, 0, count)
	for _, index := range s.used {
		for word := s.words[index]; word != 0; word &= word - 1 {
			entities = append(entities, Entity(index*pageSize)+Entity(bits.TrailingZeros64(word)))
		}
	}
	s.clear()
	return entities
}

func (s *entitySet) clear() {
	for _, index := range s.used {
		s.words[index] = 0
	}
	s.used = s.used[:0]
}
