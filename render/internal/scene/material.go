package scene

import (
	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/material"
	"github.com/g3n/engine/math32"

	"github.com/pergola-sim/pergola/server/sdf"
)

// Material is how a surface looks. The g3n material, which holds the drawing
// state, is shared; the colours go with each instance, so that visuals of any
// colour are drawn together. Colours are linear.
type Material struct {
	*material.Material
	Diffuse, Specular, Emissive   math32.Color
	Opacity, Metalness, Roughness float32
}

// defaultMaterial is Gazebo's for a visual that has none: a polished grey metal.
var defaultMaterial = sdf.Material{
	Diffuse:  sdf.Color{R: 0.7, G: 0.7, B: 0.7, A: 1},
	Specular: sdf.Color{R: 1, G: 1, B: 1, A: 1},
	Lighting: true, PBR: true, Metalness: 1, Roughness: 0.2,
}

// defaultRoughness is that of a material without <pbr>.
const defaultRoughness = 0.5

type drawState struct{ doubleSided, transparent bool }

// materials holds one g3n material for each drawing state in use.
type materials map[drawState]*material.Material

func (m materials) convert(source sdf.Material, transparency float64) Material {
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
		converted.Emissive.Add(&converted.Diffuse)
		converted.Diffuse, converted.Specular = math32.Color{}, math32.Color{}
	}
	converted.Material = m.shared(drawState{source.DoubleSided, converted.Opacity < 1})
	return converted
}

func (m materials) shared(state drawState) *material.Material {
	if m[state] == nil {
		shared := material.NewMaterial()
		shared.SetDepthFunc(gls.GEQUAL) // Depth runs from 1, near, to 0, far.
		shared.SetTransparent(state.transparent)
		if state.doubleSided {
			shared.SetSide(material.SideDouble)
		}
		if !state.transparent {
			shared.SetBlending(material.BlendNone)
		}
		m[state] = shared
	}
	return m[state]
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
