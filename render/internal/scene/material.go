package scene

import (
	"github.com/g3n/engine/math32"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/mesh"
	"github.com/pergola-sim/pergola/server/sdf"
)

// Material is how a surface looks. Its finish is shared; its colours go with each
// instance, so that visuals of any colour are drawn together. Colours are linear.
type Material struct {
	*Finish
	Diffuse, Specular, Emissive   math32.Color
	Opacity, Metalness, Roughness float32
}

var (
	// polishedMetal is Gazebo's material for a primitive that has none.
	polishedMetal = sdf.Material{
		Diffuse:  sdf.Color{R: 0.7, G: 0.7, B: 0.7, A: 1},
		Specular: sdf.Color{R: 1, G: 1, B: 1, A: 1},
		Lighting: true, PBR: true, Metalness: 1, Roughness: 0.2,
	}
	matteGrey = sdf.Material{Diffuse: polishedMetal.Diffuse, Lighting: true}
	// terrainWhite lies under a heightmap's textures, which Gazebo shades this much brighter than others.
	terrainWhite = sdf.Material{Diffuse: sdf.Color{R: 1.17, G: 1.17, B: 1.17, A: 1}, Lighting: true}
	// plainWhite is for a heightmap or a part of a mesh that has nothing else.
	plainWhite = sdf.Material{Diffuse: sdf.Color{R: 1, G: 1, B: 1, A: 1}, Lighting: true}
)

// defaultRoughness is that of a material without <pbr>.
const defaultRoughness = 0.5

// looks is what the visuals of an entity are made from.
type looks struct {
	// entity is zero for a part of the ghost.
	entity   ecs.Entity
	geometry sdf.Geometry
	// material is nil if the entity has none of its own.
	material *sdf.Material
	style    component.VisualStyle
	// wireframe leaves only the edges of the triangles.
	wireframe bool
}

// material returns the material of one piece of a geometry. Part is nil unless the piece is of a mesh.
func (f *finishes) material(l looks, part *mesh.Part) Material {
	source, terrain := f.fallback, l.geometry.Terrain
	switch {
	case terrain != nil && len(terrain.Layers) > 0:
		return f.convert(terrainWhite, l.style.Transparency, terrain, l.wireframe)
	case l.material != nil:
		source = *l.material
	case part != nil && part.Material != nil:
		source = *part.Material
	case l.geometry.Shape == sdf.Mesh || l.geometry.Shape == sdf.Heightmap:
		source = plainWhite
	}
	return f.convert(source, l.style.Transparency, nil, l.wireframe)
}

// convert returns a material whose finish is to be released after use.
func (f *finishes) convert(source sdf.Material, transparency float64, terrain *sdf.Terrain, wireframe bool) Material {
	converted := Material{
		Diffuse:   Linear(source.Diffuse),
		Specular:  Linear(source.Specular),
		Emissive:  Linear(source.Emissive),
		Opacity:   unit(source.Diffuse.A) * (1 - unit(transparency)),
		Roughness: defaultRoughness,
	}
	if source.PBR {
		converted.Metalness, converted.Roughness = unit(source.Metalness), unit(source.Roughness)
	}
	if !source.Lighting {
		converted.Emissive.Add(converted.Diffuse.MultiplyScalar(converted.Opacity))
		converted.Diffuse, converted.Specular = math32.Color{}, math32.Color{}
		if source.AlbedoMap != nil {
			source.EmissiveMap = source.AlbedoMap
		}
	}
	key := newFinishKey(&source, converted.Opacity < 1, terrain)
	key.wireframe = wireframe
	converted.Finish = f.acquire(key)
	return converted
}

// Linear returns an SDF colour, which Gazebo takes to be linear, for g3n.
func Linear(c sdf.Color) math32.Color {
	return math32.Color{R: nonNegative(c.R), G: nonNegative(c.G), B: nonNegative(c.B)}
}

// nonNegative also turns NaN into zero.
func nonNegative(value float64) float32 {
	if value > 0 {
		return float32(value)
	}
	return 0
}

func unit(value float64) float32 { return min(nonNegative(value), 1) }
