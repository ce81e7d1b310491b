package flat

import (
	"math"
	"slices"

	"github.com/pergola-sim/pergola/server/sdf"
)

// Pixel is a part of an outline, counted from the picture's bottom left.
type Pixel struct {
	x, y  int
	paint paint
}

// Mask says which cells of a rectangle of pixels something covers. It keeps its memory.
type Mask struct {
	left, bottom, width, height int
	// cells is how many lie along a pixel.
	cells  int
	depths []float32
	// ink is the outline's cover of each pixel, and inked lists those that have any.
	ink   []float32
	inked []int
}

// Reset gives the mask a rectangle, and returns its cells to be filled, row by
// row from the bottom. A cell above zero is covered.
func (m *Mask) Reset(left, bottom, width, height, cells int) []float32 {
	m.left, m.bottom, m.width, m.height, m.cells = left, bottom, width, height, cells
	count := width * height * cells * cells
	m.depths = slices.Grow(m.depths[:0], count)[:count]
	if len(m.ink) < width*height {
		m.ink = make([]float32, width*height)
	}
	return m.depths
}

// Trace appends the pixels of a line that runs round the outside of what is covered.
func (m *Mask) Trace(pixels []Pixel, width float64, color sdf.Color) []Pixel {
	stride := m.width * m.cells
	for y := range m.height * m.cells {
		row, below := m.depths[y*stride:][:stride], m.depths[max(y-1, 0)*stride:][:stride]
		previous := row[0] > 0
		for x, depth := range row {
			covered := depth > 0
			if covered != previous {
				m.stamp(float64(x), float64(y)+0.5, width)
			}
			if covered != (below[x] > 0) {
				m.stamp(float64(x)+0.5, float64(y), width)
			}
			previous = covered
		}
	}
	for _, index := range m.inked {
		x, y, ink := index%m.width, index/m.width, paintOf(color)
		ink[3] *= m.ink[index] * m.uncovered(x, y)
		if m.ink[index] = 0; ink[3] > 0 {
			pixels = append(pixels, Pixel{m.left + x, m.bottom + y, ink})
		}
	}
	m.inked = m.inked[:0]
	return pixels
}

// stamp inks a soft disc round a point of the edge, which is given in cells.
func (m *Mask) stamp(x, y, radius float64) {
	x, y = x/float64(m.cells), y/float64(m.cells)
	for row := max(int(y-radius), 0); row <= min(int(y+radius), m.height-1); row++ {
		for column := max(int(x-radius), 0); column <= min(int(x+radius), m.width-1); column++ {
			dx, dy, index := float64(column)+0.5-x, float64(row)+0.5-y, row*m.width+column
			if cover := float32(min(radius+0.5-math.Sqrt(dx*dx+dy*dy), 1)); cover > m.ink[index] {
				if m.ink[index] == 0 {
					m.inked = append(m.inked, index)
				}
				m.ink[index] = cover
			}
		}
	}
}

func (m *Mask) uncovered(x, y int) (share float32) {
	for i := range m.cells * m.cells {
		if m.depths[((y*m.cells+i/m.cells)*m.width+x)*m.cells+i%m.cells] <= 0 {
			share++
		}
	}
	return share / float32(m.cells*m.cells)
}
