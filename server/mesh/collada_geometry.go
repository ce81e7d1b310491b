package mesh

import (
	"cmp"
	"slices"
)

// colladaPart is a part whose material is still a symbol, which each instance binds.
type colladaPart struct {
	Part
	symbol string
}

// primitive is the state of reading a list of faces, such as a <polylist>.
type primitive struct {
	*builder
	// layout says where in a tuple of width indices each of a corner's is.
	layout  corner
	width   int
	corners []corner
}

// readGeometry reads a <geometry>. A skin gives weights for its positions.
func (c *collada) readGeometry(geometry *element, weights []Weights) ([]colladaPart, error) {
	var parts []colladaPart
	for _, e := range geometry.Child("mesh").Children("") {
		switch e.Name() {
		case "lines", "linestrips":
			c.skipLines(e.Place())
		case "triangles", "polylist", "polygons", "trifans", "tristrips":
			if e.Child("p").Text() == "" && e.Child("ph") == nil {
				continue
			}
			p, err := c.newPrimitive(e, weights)
			if err == nil {
				err = p.readFaces(e)
			}
			if err != nil {
				return nil, locate(e.Place(), err)
			}
			parts = append(parts, colladaPart{p.part, attr(e, "material")})
		}
	}
	return parts, nil
}

func (c *collada) newPrimitive(e *element, weights []Weights) (*primitive, error) {
	vertex, err := needInput(e, "VERTEX")
	if err != nil {
		return nil, err
	}
	vertices := cmp.Or(e.Parent().Child("vertices"), e)
	position, err := needInput(vertices, "POSITION")
	if err != nil {
		return nil, err
	}
	places, width, err := offsets(e)
	if err != nil {
		return nil, err
	}
	var from pools
	// An input of <vertices> shares the index of the position.
	read := func(input *element) int {
		if input == nil || err != nil {
			return absent
		}
		if filled, failure := c.fill(&from, input); !filled {
			err = failure
			return absent
		}
		if place, own := places[input]; own {
			return place
		}
		return places[vertex]
	}
	layout := corner{
		position: read(position),
		normal:   read(cmp.Or(inputOf(e, "NORMAL"), inputOf(vertices, "NORMAL"))),
		texCoord: read(cmp.Or(inputOf(e, "TEXCOORD"), inputOf(vertices, "TEXCOORD"))),
	}
	if err == nil && layout.position == absent {
		err = faultAt(position, "the faces have no positions")
	}
	if from.weights = weights; err == nil && weights != nil && len(weights) < len(from.positions) {
		err = faultAt(e, "the skin has weights for %d of %d vertices", len(weights), len(from.positions))
	}
	return &primitive{builder: c.newBuilder(&from), layout: layout, width: width}, err
}

// fill sets the pool of an input's semantic, and reports whether it has any entries.
func (c *collada) fill(target *pools, input *element) (bool, error) {
	source, err := c.follow(input, "source", "source")
	if err != nil {
		return false, err
	}
	if c.vectors[source] == nil {
		c.vectors[source] = &pools{}
	}
	known, semantic := c.vectors[source], attr(input, "semantic")
	if semantic == "TEXCOORD" {
		if known.texCoords == nil {
			known.texCoords, err = readRows(c, input, 2, func(v []float64) [2]float32 { return texCoord(v[0], 1-v[1]) })
		}
		target.texCoords = known.texCoords
		return len(known.texCoords) > 0, err
	}
	if known.positions == nil {
		known.positions, err = readRows(c, input, 3, vector)
	}
	if semantic == "NORMAL" {
		target.normals = known.positions
	} else {
		target.positions = known.positions
	}
	return len(known.positions) > 0, err
}

func readRows[T any](c *collada, input *element, width int, convert func([]float64) T) ([]T, error) {
	t, err := c.readTable(input, width)
	if err != nil {
		return nil, err
	}
	return convertRows(t, convert), nil
}

func (p *primitive) readFaces(e *element) error {
	for _, list := range e.Children("p") {
		tuples, err := p.readTuples(list)
		if err == nil {
			err = p.addList(e, tuples)
		}
		if err != nil {
			return locate(list.Place(), err)
		}
	}
	for _, holed := range e.Children("ph") {
		if err := p.addHoled(holed); err != nil {
			return locate(holed.Place(), err)
		}
	}
	return nil
}

func (p *primitive) readTuples(list *element) ([]int32, error) {
	tuples, err := integers(list)
	if err == nil && len(tuples)%p.width != 0 {
		err = faultAt(list, "<%s> has %d indices, expected %d for each corner", list.Name(), len(tuples), p.width)
	}
	return tuples, err
}

func (p *primitive) appendCorners(corners []corner, tuples []int32) []corner {
	for tuple := range slices.Chunk(tuples, p.width) {
		pick := func(place int) int {
			if place == absent {
				return absent
			}
			return int(tuple[place])
		}
		corners = append(corners, corner{pick(p.layout.position), pick(p.layout.normal), pick(p.layout.texCoord)})
	}
	return corners
}

func (p *primitive) addPolygon(tuples []int32) error {
	p.corners = p.appendCorners(p.corners[:0], tuples)
	return p.addFace(p.corners)
}

func (p *primitive) addList(e *element, tuples []int32) error {
	switch count := len(tuples) / p.width; e.Name() {
	case "polygons":
		return p.addPolygon(tuples)
	case "polylist":
		return p.addPolylist(e, tuples)
	case "triangles":
		if count%3 != 0 {
			return faultAt(e, "<triangles> has %d corners, expected 3 for each", count)
		}
		return p.addTriangles(separate, count, p.cornerOf(tuples))
	case "trifans":
		return p.addTriangles(fan, count, p.cornerOf(tuples))
	default:
		return p.addTriangles(strip, count, p.cornerOf(tuples))
	}
}

func (p *primitive) cornerOf(tuples []int32) func(int) corner {
	return func(i int) corner {
		p.corners = p.appendCorners(p.corners[:0], tuples[i*p.width:][:p.width])
		return p.corners[0]
	}
}

func (p *primitive) addPolylist(e *element, tuples []int32) error {
	counts, err := integers(e.Child("vcount"))
	if err != nil {
		return err
	}
	for _, count := range counts {
		if count < 0 || int(count) > len(tuples)/p.width {
			return faultAt(e, "<vcount> asks for more corners than <p> has")
		}
		if err := p.addPolygon(tuples[:int(count)*p.width]); err != nil {
			return err
		}
		tuples = tuples[int(count)*p.width:]
	}
	if len(tuples) > 0 {
		return faultAt(e, "<p> has more corners than <vcount> asks for")
	}
	return nil
}

func (p *primitive) addHoled(holed *element) error {
	var corners []corner
	var starts []int
	for _, ring := range append([]*element{holed.Child("p")}, holed.Children("h")...) {
		tuples, err := p.readTuples(ring)
		if err != nil {
			return err
		}
		starts, corners = append(starts, len(corners)), p.appendCorners(corners, tuples)
	}
	return p.addFace(corners, starts[1:]...)
}
