package mesh

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/pergola-sim/pergola/server/spatial"
)

const gltfTriangles = 4

var gltfTopologies = map[int]topology{gltfTriangles: separate, 5: strip, 6: fan}

func (g *gltf) readShape(source *gltfMesh) ([]Part, error) {
	var parts []Part
	for _, p := range source.Primitives {
		t, hasFaces := gltfTopologies[valueOr(p.Mode, gltfTriangles)]
		if !hasFaces {
			g.skipLines(g.line(0))
			continue
		}
		if _, colored := p.Attributes["COLOR_0"]; colored {
			g.report(g.line(0).Notef("the colours of vertices are ignored, as in Gazebo"))
		}
		part, err := g.readPrimitive(p, t)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	return parts, nil
}

func (g *gltf) readPrimitive(p gltfPrimitive, t topology) (Part, error) {
	var material *Material
	var mapping gltfTextureUse
	if p.Material != nil {
		source, err := entry(g.file.Materials, *p.Material, "material")
		if err != nil {
			return Part{}, err
		}
		material, mapping = g.material(*p.Material, source), source.mapping()
	}
	from, err := g.readPools(p, mapping)
	if err != nil {
		return Part{}, err
	}
	count, at := len(from.positions), from.vertex
	if p.Indices != nil {
		indices, err := g.accessor(*p.Indices, 1)
		if err != nil {
			return Part{}, err
		}
		count, at = indices.rows(), func(i int) corner { return from.vertex(int(indices.values[i])) }
	}
	b := g.newBuilder(from)
	b.part.Material = material
	err = b.addTriangles(t, count, at)
	return b.part, err
}

func (g *gltf) readPools(p gltfPrimitive, mapping gltfTextureUse) (*pools, error) {
	positions, positionsErr := attribute(g, p, "POSITION", 3, vector)
	normals, normalsErr := attribute(g, p, "NORMAL", 3, vector)
	texCoords, texCoordsErr := attribute(g, p, "TEXCOORD_"+strconv.Itoa(mapping.TexCoord), 2, mapping.transform())
	bones, bonesErr := attribute(g, p, "JOINTS_0", 4, four)
	amounts, amountsErr := attribute(g, p, "WEIGHTS_0", 4, four)
	if err := cmp.Or(positionsErr, normalsErr, texCoordsErr, bonesErr, amountsErr); err != nil {
		return nil, err
	}
	from := &pools{positions: positions, normals: normals, texCoords: texCoords}
	if bones == nil {
		return from, nil
	}
	if len(bones) != len(positions) || len(amounts) != len(positions) {
		return nil, errors.New("JOINTS_0 and WEIGHTS_0 need an entry for each vertex")
	}
	for vertex := range bones {
		var influences [4]influence
		for k, bone := range bones[vertex] {
			influences[k] = influence{int(unit(bone/maxJoints) * maxJoints), amounts[vertex][k]}
		}
		from.weights = append(from.weights, strongest(influences[:]))
	}
	return from, nil
}

func four(v []float64) [4]float64 { return [4]float64(v) }

// attribute returns a value for each vertex, or nil if the primitive has no such attribute.
func attribute[T any](g *gltf, p gltfPrimitive, name string, width int, convert func([]float64) T) ([]T, error) {
	index, given := p.Attributes[name]
	if !given {
		return nil, nil
	}
	t, err := g.accessor(index, width)
	if err == nil {
		err = g.spend(int64(len(t.values)) / 8) // converting costs time, even if the accessor is shared
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return convertRows(t, convert), nil
}

// transform returns what places a vertex on the texture.
func (use gltfTextureUse) transform() func([]float64) [2]float32 {
	t := use.Extensions.Transform
	sin, cos := spatial.Sincos(t.Rotation)
	scale := valueOr(t.Scale, [2]float64{1, 1})
	return func(uv []float64) [2]float32 {
		u, v := uv[0]*scale[0], uv[1]*scale[1]
		return texCoord(t.Offset[0]+cos*u+sin*v, t.Offset[1]-sin*u+cos*v)
	}
}
