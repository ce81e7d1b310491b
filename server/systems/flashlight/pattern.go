package flashlight

import (
	"slices"
	"time"

	"github.com/pergola-sim/pergola/server/sdf"
)

// Block is one period of a light's pattern, in simulated time.
type Block struct {
	// Duration is how long the light is lit, and Interval how long it is then dark.
	Duration, Interval time.Duration
	// Color is the light's own if it is black.
	Color sdf.Color
}

// pattern is a light's blocks and how far it has come in them.
type pattern struct {
	blocks []Block
	index  int
	// start is when the current block began.
	start time.Duration
	on    bool
	lit   bool
	// stale means that the light does not yet show the current block's colour.
	stale bool
}

func newPattern(blocks []Block, start time.Duration) pattern {
	return pattern{blocks: blocks, start: start, on: true, lit: true, stale: true}
}

func (p *pattern) clone() pattern {
	clone := *p
	clone.blocks = slices.Clone(p.blocks)
	return clone
}

// current returns the block that is playing. Without blocks a light is steady.
func (p *pattern) current() Block {
	if len(p.blocks) == 0 {
		return Block{}
	}
	return p.blocks[p.index]
}

// advance moves to the time now, and reports whether to flash or to dim.
func (p *pattern) advance(now time.Duration) (flash, dim bool) {
	// Subtracting twice cannot overflow, as adding the two times could.
	switch block := p.current(); {
	case now < p.start:
		p.start, p.index, p.stale = now, 0, true
	case now-p.start-block.Duration >= block.Interval:
		// The remainder is dropped, so a period is a whole number of steps.
		p.start = now
		if len(p.blocks) > 1 {
			p.index, p.stale = (p.index+1)%len(p.blocks), true
		}
	}
	lit := p.on && now-p.start <= p.current().Duration
	flash, dim = lit && (!p.lit || p.stale), !lit && p.lit
	p.lit, p.stale = lit, false
	return flash, dim
}

func (p *pattern) insert(block Block, n int) {
	if n < 0 || n > len(p.blocks) {
		n = len(p.blocks)
	}
	switch {
	case len(p.blocks) == 0:
		p.stale = true
	case n <= p.index:
		p.index++
	}
	p.blocks = slices.Insert(p.blocks, n, block)
}

func (p *pattern) remove(n int) {
	p.blocks = slices.Delete(p.blocks, n, n+1)
	p.stale = p.stale || n == p.index
	if n < p.index {
		p.index--
	}
	if p.index == len(p.blocks) {
		p.index = 0
	}
}
