package mesh

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/pergola-sim/pergola/server/mesh/internal/polygon"
	"github.com/pergola-sim/pergola/server/spatial"
)

const maxPolylinePoints = 10_000

// Polyline is a closed outline in the XY plane, to be raised from 0 to Height.
type Polyline struct {
	Points [][2]float64
	Height float64
}

// Extrude returns the solid that polylines enclose. An outline inside another is a
// hole, and one inside a hole is solid again. As in Gazebo, all of it has the
// height of the first polyline.
func Extrude(polylines []Polyline) (*Mesh, error) {
	points, rings, err := ringsOf(polylines)
	if err != nil {
		return nil, err
	}
	height := polylines[0].Height
	if !(height > 0 && height <= maxCoordinate) {
		return nil, fmt.Errorf("the height must be above 0 and at most %g, found %g", maxCoordinate, height)
	}
	from := &pools{}
	for _, z := range []float64{0, height} {
		for _, p := range points {
			from.positions = append(from.positions, spatial.V(p[0], p[1], z))
			from.texCoords = append(from.texCoords, texCoord(p[0], -p[1]))
		}
	}
	b := new(reading).newBuilder(from)
	for _, shape := range nest(points, rings) {
		err = cmp.Or(err, b.addPrism(shape, len(points)))
	}
	if err != nil {
		return nil, err
	}
	return &Mesh{Parts: []Part{b.part}}, nil
}

// ringsOf returns all points, and for each outline an anticlockwise ring of their indices.
func ringsOf(polylines []Polyline) (points []polygon.Point, rings [][]int, err error) {
	for _, polyline := range polylines {
		outline := slices.Compact(slices.Clone(polyline.Points))
		if n := len(outline); n > 1 && outline[0] == outline[n-1] {
			outline = outline[:n-1]
		}
		var ring []int
		for _, p := range outline {
			ring, points = append(ring, len(points)), append(points, p)
			err = cmp.Or(err, checkPosition(spatial.V(p[0], p[1], 0)))
		}
		switch area := polygon.Area(points, ring); {
		case area == 0:
			return nil, nil, errors.New("an outline needs at least 3 points that enclose an area")
		case area < 0:
			slices.Reverse(ring)
		}
		rings = append(rings, ring)
	}
	if len(points) == 0 || len(points) > maxPolylinePoints {
		return nil, nil, fmt.Errorf("the outlines have %d points, expected from 3 to %d", len(points), maxPolylinePoints)
	}
	return points, rings, err
}

// nest groups rings into shapes: an outline, and then its holes, turned clockwise.
func nest(points []polygon.Point, rings [][]int) (shapes [][][]int) {
	slices.SortStableFunc(rings, func(a, b []int) int { return cmp.Compare(polygon.Area(points, b), polygon.Area(points, a)) })
	outlined := make([]int, len(rings)) // the shape that each ring is the outline of, or absent
	for i, ring := range rings {
		encloses := func(other []int) bool {
			return !slices.ContainsFunc(ring, func(p int) bool { return !polygon.Encloses(points, other, points[p]) })
		}
		around := i - 1
		for around >= 0 && !encloses(rings[around]) {
			around--
		}
		if around < 0 || outlined[around] == absent {
			outlined[i], shapes = len(shapes), append(shapes, [][]int{ring})
			continue
		}
		slices.Reverse(ring)
		outlined[i], shapes[outlined[around]] = absent, append(shapes[outlined[around]], ring)
	}
	return shapes
}

// addPrism adds the walls, top and bottom of a shape. Each point's index plus raised
// is that of the point above it.
func (b *builder) addPrism(shape [][]int, raised int) (err error) {
	at := func(index int) corner { return corner{position: index, normal: absent, texCoord: index} }
	var top, bottom []corner
	var starts []int
	for _, ring := range shape {
		starts = append(starts, len(top))
		for i, p := range ring {
			next := ring[(i+1)%len(ring)]
			err = cmp.Or(err, b.addFace([]corner{at(p), at(next), at(next + raised), at(p + raised)}))
			top, bottom = append(top, at(p+raised)), append(bottom, at(ring[len(ring)-1-i]))
		}
	}
	return cmp.Or(err, b.addFace(top, starts[1:]...), b.addFace(bottom, starts[1:]...))
}
