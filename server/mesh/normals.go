package mesh

import (
	"slices"

	"github.com/pergola-sim/pergola/server/spatial"
)

// hasWrongNormals reports whether, over most of a part, the normals point along or into
// its faces. Some exporters write them so, and the part would be lit from the wrong side.
func (p Part) hasWrongNormals() bool {
	const leastCosine = 0.3
	var wrong, all float64
	for t := range slices.Chunk(p.Indices, 3) {
		front := cross(p.Positions[t[0]], p.Positions[t[1]], p.Positions[t[2]])
		mean := p.Normals[t[0]].Add(p.Normals[t[1]]).Add(p.Normals[t[2]]).Scale(1.0 / 3)
		area := front.Length()
		if all += area; mean.Dot(front) < leastCosine*area {
			wrong += area
		}
	}
	return wrong > 0.75*all
}

// flatShaded returns a part in which each triangle has vertices of its own, with its normal.
func (p Part) flatShaded() Part {
	flat := facets(p.Name, pick(p.Positions, p.Indices))
	flat.TexCoords, flat.Weights, flat.Material = pick(p.TexCoords, p.Indices), pick(p.Weights, p.Indices), p.Material
	return flat
}

func pick[T any](values []T, indices []uint32) []T {
	if values == nil {
		return nil
	}
	picked := make([]T, len(indices))
	for i, index := range indices {
		picked[i] = values[index]
	}
	return picked
}

// facets makes a flat-shaded part of three positions to a triangle.
func facets(name string, positions []spatial.Vec3) Part {
	part := Part{Name: name, Positions: positions, Normals: make([]spatial.Vec3, len(positions)), Indices: make([]uint32, len(positions))}
	for i := 0; i < len(positions); i += 3 {
		normal := flatNormal(positions[i], positions[i+1], positions[i+2])
		for vertex := i; vertex < i+3; vertex++ {
			part.Normals[vertex], part.Indices[vertex] = normal, uint32(vertex)
		}
	}
	return part
}

func flatNormal(a, b, c spatial.Vec3) spatial.Vec3 {
	normal, _ := direction(cross(a, b, c))
	return normal
}

// cross returns a vector out of the front of a triangle, as long as twice its area.
func cross(a, b, c spatial.Vec3) spatial.Vec3 { return b.Sub(a).Cross(c.Sub(a)) }

// direction returns v with unit length, or straight up and false if it has none.
func direction(v spatial.Vec3) (spatial.Vec3, bool) {
	if length := v.Length(); length > 1e-150 && isFinite(length) {
		return v.Scale(1 / length), true
	}
	return spatial.V(0, 0, 1), false
}
