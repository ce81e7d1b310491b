// Package smooth takes the stair steps out of a picture's edges, after Reshetov,
// "Morphological Antialiasing". It stands in for multisampling on software
// OpenGL, where that takes longer than all the rest of a picture.
package smooth

import (
	"encoding/binary"
	"math"
)

// contrast is the least difference in a channel that makes an edge.
const contrast = 24

// highBits are those of a pixel in one of which it must differ to make an edge.
const highBits = 0xf0f0f0

// border says which of a pixel's sides lie on an edge.
type border uint8

const (
	top border = 1 << iota
	left
	// kept marks a pixel that has no borders, on any side.
	kept
)

// Smoother keeps its memory from one picture to the next. The zero value is ready.
type Smoother struct {
	pixels  []byte
	borders []border
	// marked lists the pixels that have a border.
	marked []int32
}

// direction is one of the two ways in which an edge can run.
type direction struct {
	// own is the border along the edge, and crossing the other.
	own, crossing border
	// along and across are steps between pixel indices.
	along, across int
}

// Smooth blends the pixels beside each edge of an RGBA picture by how much of
// them the unstepped edge would cover. A pixel that is not opaque is smooth
// already: it makes no edge, and is made opaque.
func (s *Smoother) Smooth(pixels []byte, width int) {
	s.pixels = pixels
	if len(s.borders) != len(pixels)/4 {
		s.borders = make([]border, len(pixels)/4)
	}
	s.findBorders(width)
	for _, d := range [...]direction{{top, left, 1, width}, {left, top, width, 1}} {
		for _, index := range s.marked {
			if i := int(index); s.has(i, d.own) && !s.has(i-d.along, d.own) {
				s.smoothRun(i, d)
			}
		}
	}
	for _, index := range s.marked {
		s.borders[index] = 0
	}
	s.pixels = nil
}

func (s *Smoother) findBorders(width int) {
	s.marked = s.marked[:0]
	stride := 4 * width
	for start := 0; start < len(s.pixels); start += stride {
		row, above := s.pixels[start:start+stride], s.pixels[max(start-stride, 0):][:stride]
		for x := 0; x < stride; x += 4 {
			x += plainBytes(row, above, x)
			if x == stride {
				break
			}
			here, up := binary.LittleEndian.Uint32(row[x:]), binary.LittleEndian.Uint32(above[x:])
			previous := binary.LittleEndian.Uint32(row[max(x-4, 0):])
			if ((here^up)|(here^previous))&highBits != 0 || here>>24 != 0xff {
				s.mark((start+x)/4, width, here, up, previous)
			}
		}
	}
}

// plainBytes returns how much of a row can be skipped from x on. Most pixels are opaque, and
// differ from their neighbours in the lowest bits at most, so they are looked at four at a time.
func plainBytes(row, above []byte, x int) int {
	const high, alpha = highBits<<32 | highBits, 0xff000000ff000000
	if x == 0 {
		return 0
	}
	rest, over := row[x-4:], above[x:]
	for len(rest) >= 20 && len(over) >= 16 {
		a, b := binary.LittleEndian.Uint64(rest[4:]), binary.LittleEndian.Uint64(rest[12:])
		differences := (a ^ binary.LittleEndian.Uint64(rest)) | (b ^ binary.LittleEndian.Uint64(rest[8:])) |
			(a ^ binary.LittleEndian.Uint64(over)) | (b ^ binary.LittleEndian.Uint64(over[8:]))
		if differences&high != 0 || a&b&alpha != alpha {
			break
		}
		rest, over = rest[16:], over[16:]
	}
	return len(above) - len(over) - x
}

func (s *Smoother) mark(index, width int, here, up, previous uint32) {
	var found border
	if here>>24 != 0xff {
		found, s.pixels[4*index+3] = kept, 0xff
	} else if index >= width && index%width > 0 { // Or a run could wrap round the picture.
		if differ(here, up) && !s.has(index-width, kept) {
			found |= top
		}
		if differ(here, previous) && !s.has(index-1, kept) {
			found |= left
		}
	}
	if found != 0 {
		s.borders[index] = found
		s.marked = append(s.marked, int32(index))
	}
}

func differ(a, b uint32) bool {
	for shift := 0; shift < 24; shift += 8 {
		if difference := int(uint8(a>>shift)) - int(uint8(b>>shift)); difference >= contrast || difference <= -contrast {
			return true
		}
	}
	return false
}

func (s *Smoother) has(index int, b border) bool {
	return uint(index) < uint(len(s.borders)) && s.borders[index]&b != 0
}

// smoothRun treats the straight run of an edge that starts at a pixel. The true
// edge is taken to pass through the middle of the run and of the steps at its ends.
func (s *Smoother) smoothRun(first int, d direction) {
	length := 1
	for s.has(first+length*d.along, d.own) {
		length++
	}
	last := first + (length-1)*d.along
	s.smoothHalf(first, d.along, length, s.stepAt(first, length, d), d)
	s.smoothHalf(last, -d.along, length, s.stepAt(last+d.along, length, d), d)
}

// stepAt returns to which side an edge steps just before a pixel: 1 for the
// pixel's own, -1 for the other, and 0 if it ends, forks or turns a true corner.
func (s *Smoother) stepAt(index, runLength int, d direction) int {
	own, other := s.has(index, d.crossing), s.has(index-d.across, d.crossing)
	side, beyond := 1, index+d.across
	if other {
		side, beyond = -1, index-2*d.across
	}
	if own == other || runLength > 1 && s.has(beyond, d.crossing) {
		return 0
	}
	return side
}

func (s *Smoother) smoothHalf(end, step, length, side int, d direction) {
	if side == 0 {
		return
	}
	// area is that between the run and the true edge, from a distance along the run to its middle.
	area := func(distance int) float32 {
		rest := max(float32(length)/2-float32(distance), 0)
		return rest * rest / float32(2*length)
	}
	for distance := 0; 2*distance < length; distance++ {
		covered, covering := end+distance*step, end+distance*step-d.across
		if side < 0 {
			covered, covering = covering, covered
		}
		s.blend(covered, covering, area(distance)-area(distance+1))
	}
}

// blend mixes squares, which are close to the linear light that sRGB encodes.
func (s *Smoother) blend(into, from int, share float32) {
	for channel := range 3 {
		a, b := float32(s.pixels[4*into+channel]), float32(s.pixels[4*from+channel])
		s.pixels[4*into+channel] = uint8(math.Sqrt(float64(a*a+share*(b*b-a*a))) + 0.5)
	}
}
