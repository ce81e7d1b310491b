package mesh

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/charset"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
)

const (
	stlHeaderSize = 84
	stlFacetSize  = 50
)

// readSTL goes by the size before the word "solid", with which many binary files
// start too. It ignores the file's normals, which are often zero.
func (r *reading) readSTL(data []byte) (*Mesh, error) {
	var count int64
	if len(data) >= stlHeaderSize {
		count = int64(binary.LittleEndian.Uint32(data[stlHeaderSize-4:]))
	}
	size := stlHeaderSize + count*stlFacetSize
	switch {
	case size != int64(len(data)) && startsAsTextSTL(data):
		return r.readTextSTL(data)
	case len(data) < stlHeaderSize:
		return nil, fmt.Errorf("the file has %d bytes, too few for an STL mesh", len(data))
	case size > int64(len(data)):
		return nil, fmt.Errorf("the file is cut short or is no STL mesh: its %d triangles need %d bytes, found %d", count, size, len(data))
	case count == 0 && size < int64(len(data)):
		return nil, errors.New("the file is damaged or is no STL mesh: its header counts no triangles")
	case count > maxTriangles:
		return nil, errTooManyTriangles
	}
	return readBinarySTL(data[stlHeaderSize:size])
}

func startsAsTextSTL(data []byte) bool {
	const sample = 1024
	text, _ := charset.Decode(data[:min(len(data), sample)])
	return strings.HasPrefix(strings.ToLower(strings.TrimSpace(text)), "solid") && !strings.Contains(text, "\x00")
}

func readBinarySTL(data []byte) (*Mesh, error) {
	const vectorSize = 12
	positions := make([]spatial.Vec3, 0, len(data)/stlFacetSize*3)
	for facet := range slices.Chunk(data, stlFacetSize) {
		for vertex := range slices.Chunk(facet[vectorSize:4*vectorSize], vectorSize) {
			position := spatial.V(float32At(vertex), float32At(vertex[4:]), float32At(vertex[8:]))
			if err := checkPosition(position); err != nil {
				return nil, fmt.Errorf("triangle %d: %w", len(positions)/3+1, err)
			}
			positions = append(positions, position)
		}
	}
	return facetedMesh("", positions), nil
}

func float32At(data []byte) float64 {
	return float64(math.Float32frombits(binary.LittleEndian.Uint32(data)))
}

func facetedMesh(name string, positions []spatial.Vec3) *Mesh {
	if len(positions) == 0 {
		return &Mesh{}
	}
	return &Mesh{Parts: []Part{facets(name, positions)}}
}

// textSTL is the state of reading a text STL file.
type textSTL struct {
	name      string
	positions []spatial.Vec3
	// open is true inside a facet, and corners counts its vertices.
	open    bool
	corners int
}

func (r *reading) readTextSTL(data []byte) (*Mesh, error) {
	text, _ := charset.Decode(data)
	text = strings.TrimRight(text, "\x00")
	if err := checkLineCounts(r.path, text); err != nil {
		return nil, err
	}
	var stl textSTL
	if err := eachLine(r.path, text, stl.readLine); err != nil {
		return nil, err
	}
	if stl.open || len(stl.positions) == 0 && !strings.Contains(strings.ToLower(text), "endsolid") {
		return nil, errors.New("the file is cut short")
	}
	return facetedMesh(stl.name, stl.positions), nil
}

func (s *textSTL) readLine(_ problem.Place, words []string) error {
	switch strings.ToLower(words[0]) {
	case "solid":
		s.name = strings.Join(words[1:], " ")
	case "facet", "endfacet", "endsolid":
		if s.open && s.corners != 3 {
			return fmt.Errorf("a facet has %d vertices, expected 3", s.corners)
		}
		s.open, s.corners = strings.EqualFold(words[0], "facet"), 0
	case "vertex":
		return s.readVertex(words[1:])
	case "outer", "endloop", "end", "color":
	default:
		return fmt.Errorf("found %.40q, which is not a word of STL", words[0])
	}
	return nil
}

func (s *textSTL) readVertex(words []string) error {
	position, err := parseVector(words)
	switch {
	case err != nil:
		return err
	case !s.open:
		return errors.New("a vertex is outside any facet")
	}
	s.positions, s.corners = append(s.positions, position), s.corners+1
	return checkPosition(position)
}

func parseVector(words []string) (spatial.Vec3, error) {
	var v [3]float64
	err := parseNumbers(v[:], words)
	return spatial.V(v[0], v[1], v[2]), err
}
