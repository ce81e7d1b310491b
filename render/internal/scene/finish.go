package scene

import (
	"cmp"
	"fmt"
	"math"

	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/material"
	"github.com/g3n/engine/math32"

	"github.com/pergola-sim/pergola/server/mesh"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// role is what a texture is used for.
type role int

const (
	albedoMap role = iota
	emissiveMap
	lightMap
	normalMap
	roughnessMap
	metalnessMap
	// layerMap is a layer of a heightmap. The roles before it are those of a material.
	layerMap
)

// MapNames has the name of each role's sampler in the shaders.
var MapNames = [...]string{"AlbedoMap", "EmissiveMap", "LightMap", "NormalMap", "RoughnessMap", "MetalnessMap", "LayerMap"}

// maxLayers is how many of a heightmap's textures are drawn.
const maxLayers = 8

// Features says what a shader must do to draw a finish.
type Features struct {
	// Maps is in the order of MapNames.
	Maps   [layerMap]bool
	Cutout bool
	Layers int
}

// Finish is the part of a material that visuals must share to be drawn together:
// a g3n material, with its drawing state and textures.
type Finish struct {
	*material.Material
	Features Features
	// Mapping and Layers are the uniforms of those names.
	Mapping spatial.Vec3
	Layers  []math32.Vector3

	key finishKey
	// name puts finishes in the same order on every run.
	name     string
	users    int
	textures []*texture
	loaded   bool
}

type finishKey struct {
	doubleSided, transparent bool
	wireframe                bool
	maps                     [layerMap]*mesh.Texture
	mapping                  spatial.Vec3
	terrain                  *sdf.Terrain
}

func newFinishKey(m *sdf.Material, transparent bool, terrain *sdf.Terrain) finishKey {
	mapping := spatial.V(cmp.Or(m.Repeat[0], 1), cmp.Or(m.Repeat[1], 1), m.AlphaCutoff)
	if !mapping.IsFinite() {
		mapping = spatial.V(1, 1, 0) // A key that holds NaN could never be found again.
	}
	return finishKey{
		doubleSided: m.DoubleSided, transparent: transparent, mapping: mapping, terrain: terrain,
		maps: [...]*mesh.Texture{m.AlbedoMap, m.EmissiveMap, m.LightMap, m.NormalMap, m.RoughnessMap, m.MetalnessMap},
	}
}

// Compare orders finishes, whatever the order in which they were made.
func (f *Finish) Compare(other *Finish) int {
	if f == other {
		return 0
	}
	return cmp.Compare(f.name, other.name)
}

// LoadTextures decodes the finish's textures, the first time that it is called.
// Until then the finish is drawn without them. None may have a side above largest.
func (f *Finish) LoadTextures(largest int) {
	if !f.loaded {
		f.loaded = true
		for _, t := range f.textures {
			f.AddTexture(t.load(largest))
		}
	}
}

// finishes shares finishes, and their textures, between visuals.
type finishes struct {
	shared   map[finishKey]*Finish
	textures textures
	// fallback is the material of a primitive that has none.
	fallback sdf.Material
}

func newFinishes(options Options) finishes {
	f := finishes{
		shared:   make(map[finishKey]*Finish),
		textures: textures{shared: make(map[textureKey]*texture), report: options.Report},
		fallback: polishedMetal,
	}
	if options.MatteDefault {
		f.fallback = matteGrey
	}
	return f
}

func (f *finishes) acquire(key finishKey) *Finish {
	if f.shared[key] == nil {
		f.shared[key] = f.create(key)
	}
	f.shared[key].users++
	return f.shared[key]
}

func (f *finishes) release(finish *Finish) {
	if finish.users--; finish.users == 0 {
		for _, t := range finish.textures {
			f.textures.release(t)
		}
		delete(f.shared, finish.key)
	}
}

func (f *finishes) create(key finishKey) *Finish {
	finish := &Finish{Material: newDrawingState(key), Mapping: key.mapping, key: key}
	for use, source := range key.maps {
		if source != nil {
			finish.Features.Maps[use] = true
			finish.textures = append(finish.textures, f.textures.acquire(textureKey{source: source, role: role(use)}))
		}
	}
	finish.Features.Cutout = key.maps[albedoMap] != nil && key.mapping.Z > 0
	if key.terrain != nil {
		f.addLayers(finish, key.terrain.Layers)
	}
	finish.name = fmt.Sprint(finish.Features, key.doubleSided, key.wireframe, key.mapping)
	for _, t := range finish.textures {
		finish.name += t.path()
	}
	return finish
}

func newDrawingState(key finishKey) *material.Material {
	state := material.NewMaterial()
	state.SetDepthFunc(gls.GEQUAL) // Depth runs from 1, near, to 0, far.
	state.SetTransparent(key.transparent)
	state.SetWireframe(key.wireframe)
	if key.doubleSided || key.wireframe {
		state.SetSide(material.SideDouble)
	}
	if !key.transparent {
		state.SetBlending(material.BlendNone)
	}
	return state
}

func (f *finishes) addLayers(finish *Finish, layers []sdf.TerrainLayer) {
	if report := f.textures.report; len(layers) > maxLayers && report != nil {
		report(problem.Place{}.Warningf("a heightmap has %d textures, and only the first %d are drawn", len(layers), maxLayers))
	}
	finish.Features.Layers = min(len(layers), maxLayers)
	for i, layer := range layers[:finish.Features.Layers] {
		from, to := layer.MinHeight, layer.MinHeight+max(layer.FadeDistance, 1e-3)
		if i == 0 {
			from, to = -math.MaxInt32, -math.MaxInt16 // The first layer is everywhere.
		}
		finish.Layers = append(finish.Layers, *vector(spatial.V(1/max(layer.Size, 1e-3), from, to)))
		finish.textures = append(finish.textures, f.textures.acquire(textureKey{layer.Diffuse, layerMap, i}))
	}
}
