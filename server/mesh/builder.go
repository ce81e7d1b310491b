package mesh

import (
	"errors"
	"fmt"
	"math"

	"github.com/pergola-sim/pergola/server/mesh/internal/polygon"
	"github.com/pergola-sim/pergola/server/spatial"
)

// pools are the lists from which the corners of faces take their values.
type pools struct {
	positions, normals []spatial.Vec3
	texCoords          [][2]float32
	// weights is nil, or has an entry for each position.
	weights []Weights
}

// corner holds an index into each pool, or absent.
type corner struct{ position, normal, texCoord int }

const absent = -1

// builder makes a part from faces.
type builder struct {
	reading *reading
	pools   *pools
	part    Part
	shared  map[corner]uint32
	// textured is set once a corner has texture coordinates.
	textured bool
}

func (r *reading) newBuilder(from *pools) *builder {
	return &builder{reading: r, pools: from, shared: map[corner]uint32{}}
}

// addFace adds a flat polygon. If holeStarts is given, the corners from each on are a hole.
func (b *builder) addFace(corners []corner, holeStarts ...int) error {
	for _, c := range corners {
		if err := b.pools.check(c); err != nil {
			return err
		}
	}
	if b.reading.triangles += max(0, len(corners)-2); b.reading.triangles > maxTriangles {
		return errTooManyTriangles
	}
	if len(holeStarts) == 0 && b.isConvex(corners) {
		for i := 2; i < len(corners); i++ {
			b.addTriangle([3]corner{corners[0], corners[i-1], corners[i]})
		}
		return nil
	}
	indices, err := b.cut(corners, holeStarts)
	for i := 0; i < len(indices); i += 3 {
		b.addTriangle([3]corner{corners[indices[i]], corners[indices[i+1]], corners[indices[i+2]]})
	}
	return err
}

func (p *pools) check(c corner) error {
	switch {
	case c.position < 0 || c.position >= len(p.positions):
		return fmt.Errorf("a face uses a vertex that is not among the %d given", len(p.positions))
	case c.normal < absent || c.normal >= len(p.normals):
		return fmt.Errorf("a face uses a normal that is not among the %d given", len(p.normals))
	case c.texCoord < absent || c.texCoord >= len(p.texCoords):
		return fmt.Errorf("a face uses texture coordinates that are not among the %d given", len(p.texCoords))
	}
	return checkPosition(p.positions[c.position])
}

func checkPosition(p spatial.Vec3) error {
	if !(max(math.Abs(p.X), math.Abs(p.Y), math.Abs(p.Z)) <= maxCoordinate) {
		return fmt.Errorf("a vertex is at (%g, %g, %g), expected finite coordinates up to %g", p.X, p.Y, p.Z, maxCoordinate)
	}
	return nil
}

func (b *builder) at(c corner) spatial.Vec3 { return b.pools.positions[c.position] }

// area returns a vector out of the front of a face, as long as twice its area.
func (b *builder) area(corners []corner) (sum spatial.Vec3) {
	for i := 2; i < len(corners); i++ {
		sum = sum.Add(cross(b.at(corners[0]), b.at(corners[i-1]), b.at(corners[i])))
	}
	return sum
}

func (b *builder) isConvex(corners []corner) bool {
	n := len(corners)
	if n <= 3 {
		return true
	}
	front := b.area(corners)
	for i := range corners {
		before, tip, after := b.at(corners[i]), b.at(corners[(i+1)%n]), b.at(corners[(i+2)%n])
		hidesItsTurn := before == tip && n > 4 // with one corner repeated, a quad is a triangle
		if hidesItsTurn || cross(before, tip, after).Dot(front) < 0 {
			return false
		}
	}
	return true
}

// cut triangulates a face as it is seen along the axis that shows most of it.
func (b *builder) cut(corners []corner, holeStarts []int) ([]int, error) {
	order := make([]int, len(corners))
	for i := range order {
		order[i] = i
	}
	var rings [][]int
	start := 0
	for _, end := range append(holeStarts, len(corners)) {
		rings, start = append(rings, order[start:end]), end
	}
	if len(rings[0]) < 3 {
		return nil, errors.New("a face with holes has fewer than 3 corners")
	}
	front := b.area(corners[:len(rings[0])])
	x, y, z := math.Abs(front.X), math.Abs(front.Y), math.Abs(front.Z)
	points := make([]polygon.Point, len(corners))
	for i, c := range corners {
		switch p := b.at(c); max(x, y, z) {
		case x:
			points[i] = polygon.Point{p.Y, p.Z}
		case y:
			points[i] = polygon.Point{p.X, p.Z}
		default:
			points[i] = polygon.Point{p.X, p.Y}
		}
	}
	return b.reading.cutter.Cut(points, rings[0], rings[1:]...)
}

// addTriangle gives the triangle's own normal to each corner that has no usable one.
func (b *builder) addTriangle(corners [3]corner) {
	for _, c := range corners {
		index, known := b.shared[c]
		if !known {
			index = uint32(len(b.part.Positions))
			normal, usable := b.normal(c)
			if usable {
				b.shared[c] = index
			} else {
				normal = flatNormal(b.at(corners[0]), b.at(corners[1]), b.at(corners[2]))
			}
			b.addVertex(c, normal)
		}
		b.part.Indices = append(b.part.Indices, index)
	}
}

func (b *builder) normal(c corner) (spatial.Vec3, bool) {
	if c.normal == absent {
		return spatial.Vec3{}, false
	}
	return direction(b.pools.normals[c.normal])
}

func (b *builder) addVertex(c corner, normal spatial.Vec3) {
	part := &b.part
	if c.texCoord != absent && !b.textured {
		part.TexCoords, b.textured = make([][2]float32, len(part.Positions)), true
	}
	part.Positions, part.Normals = append(part.Positions, b.at(c)), append(part.Normals, normal)
	if b.textured {
		var coordinates [2]float32
		if c.texCoord != absent {
			coordinates = b.pools.texCoords[c.texCoord]
		}
		part.TexCoords = append(part.TexCoords, coordinates)
	}
	if b.pools.weights != nil {
		part.Weights = append(part.Weights, b.pools.weights[c.position])
	}
}

func texCoord(right, down float64) [2]float32 {
	if !(max(math.Abs(right), math.Abs(down)) <= maxCoordinate) {
		return [2]float32{}
	}
	return [2]float32{float32(right), float32(down)}
}

// topology says how a list of corners makes triangles.
type topology int

const (
	separate topology = iota
	strip
	fan
)

func (b *builder) addTriangles(t topology, count int, at func(int) corner) error {
	step := 1
	if t == separate {
		step = 3
	}
	if b.reading.triangles+(count-2)/step > maxTriangles {
		return errTooManyTriangles
	}
	for i := 2; i < count; i += step {
		corners := [3]corner{at(i - 2), at(i - 1), at(i)}
		switch {
		case t == fan:
			corners[0] = at(0)
		case t == strip && i%2 == 1:
			corners[0], corners[1] = corners[1], corners[0]
		}
		if err := b.addFace(corners[:]); err != nil {
			return err
		}
	}
	return nil
}
