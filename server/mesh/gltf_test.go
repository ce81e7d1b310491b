package mesh

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server/spatial"
)

// legJSON is the leg of testdata/leg.dae, with a texture. Its positions and its
// texture coordinates are interleaved.
const legJSON = `{"asset": {"version": "2.0"},
"scenes": [{"nodes": [0, 1]}],
"nodes": [{"name": "leg", "mesh": 0, "skin": 0}, {"name": "hip", "translation": [0, 0, 2], "children": [2]}, {"name": "knee", "translation": [0, 0, -1]}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1, "JOINTS_0": 2, "WEIGHTS_0": 3}, "indices": 4, "material": 0}]}],
"materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 0, 0.25], "baseColorTexture": {"index": 0}, "metallicFactor": 0.125},
  "alphaMode": "BLEND", "doubleSided": true}],
"textures": [{"source": 0}], "images": [{"uri": "a%20picture.png"}],
"skins": [{"joints": [2, 1], "inverseBindMatrices": 5}],
"animations": [{"channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}, {"sampler": 1, "target": {"node": 2, "path": "rotation"}}],
  "samplers": [{"input": 6, "output": 7}, {"input": 8, "output": 9}]}],
"accessors": [
  {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
  {"bufferView": 0, "byteOffset": 12, "componentType": 5126, "count": 3, "type": "VEC2"},
  {"bufferView": 2, "componentType": 5121, "count": 3, "type": "VEC4"},
  {"bufferView": 2, "byteOffset": 12, "componentType": 5121, "normalized": true, "count": 3, "type": "VEC4"},
  {"bufferView": 2, "byteOffset": 24, "componentType": 5123, "count": 3, "type": "SCALAR"},
  {"bufferView": 1, "componentType": 5126, "count": 2, "type": "MAT4"},
  {"bufferView": 1, "byteOffset": 128, "componentType": 5126, "count": 3, "type": "SCALAR"},
  {"bufferView": 1, "byteOffset": 140, "componentType": 5126, "count": 3, "type": "VEC3"},
  {"bufferView": 1, "byteOffset": 176, "componentType": 5126, "count": 2, "type": "SCALAR"},
  {"bufferView": 1, "byteOffset": 184, "componentType": 5126, "count": 2, "type": "VEC4"}],
"bufferViews": [{"byteLength": 60, "byteStride": 20}, {"byteOffset": 60, "byteLength": 216}, {"byteOffset": 276, "byteLength": 32}],
"buffers": [{"uri": "leg.bin"}]}`

func legBuffer() string {
	var data []byte
	for _, value := range []float32{
		0, 0, 2, 0, 0, 0, 0.1, 1, 1, 0.25, 0, 0, 0, 0, 1,
		1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -1, 1,
		1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -2, 1,
		0, 1, 2, 0, 0, 2, 0.8, 0, 2, 1, 0, 2,
		0, 2, 0, 0, 0, 1, 0, math.Sqrt2 / 2, 0, math.Sqrt2 / 2,
	} {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(value))
	}
	return string(append(data,
		1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0,
		255, 0, 0, 0, 100, 100, 0, 0, 255, 0, 0, 0,
		0, 0, 1, 0, 2, 0, 0, 0))
}

func dataURI(content string) string {
	return "data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString([]byte(content))
}

func embeddedLeg(t testing.TB) string {
	t.Helper()
	return edit(t, legJSON, "leg.bin", dataURI(legBuffer()), "a%20picture.png", dataURI(asPNG(t, swatch())))
}

func legGLB(t testing.TB) string {
	t.Helper()
	picture := asPNG(t, swatch())
	picture += strings.Repeat("\x00", 200-len(picture))
	text := edit(t, legJSON, `"uri": "leg.bin"`, "", `"uri": "a%20picture.png"`, `"bufferView": 3`,
		`"byteLength": 32}`, `"byteLength": 32}, {"byteOffset": 308, "byteLength": 200}`)
	chunk := func(kind, content string) string {
		return string(binary.LittleEndian.AppendUint32(nil, uint32(len(content)))) + kind + content
	}
	return "glTF\x02\x00\x00\x00size" + chunk("JSON", text) + chunk("BIN\x00", legBuffer()+picture)
}

func TestGLTFGivesTheSameMeshInEveryForm(t *testing.T) {
	for _, files := range [][]string{
		{"a.gltf", legJSON, "leg.bin", legBuffer(), "a picture.png", asPNG(t, swatch())},
		{"a.gltf", embeddedLeg(t)},
		{"a.glb", legGLB(t)},
	} {
		m := load(t, files...)
		part := m.Parts[0]
		expectEqual(t, "name", part.Name, "leg")
		expectEqual(t, "positions", part.Positions, []spatial.Vec3{v(0, 0, 2), v(0, 0.1, 1), v(0, 0, 0)})
		expectEqual(t, "normal", part.Normals[0], v(-1, 0, 0))
		expectEqual(t, "texture coordinates", part.TexCoords, [][2]float32{{0, 0}, {1, 0.25}, {0, 1}})
		expectSwatch(t, part.Material.AlbedoMap)
		expectEqual(t, "material", *part.Material, Material{
			Ambient: Color{1, 0.5, 0, 1}, Diffuse: Color{1, 0.5, 0, 0.25}, Specular: grey(0), Emissive: grey(0), Lighting: true,
			DoubleSided: true, PBR: true, Metalness: 0.125, Roughness: 1, AlbedoMap: part.Material.AlbedoMap, AlphaCutoff: 0.5,
		})
		expectLegMotion(t, m, m)
	}
}

func TestGLTFNodeTransforms(t *testing.T) {
	for _, transform := range []string{
		`"translation": [5, 0, 0], "rotation": [0.70710678, 0, 0, 0.70710678], "scale": [1, 10, 2]`,
		`"matrix": [1, 0, 0, 0, 0, 0, 10, 0, 0, -2, 0, 0, 5, 0, 0, 1]`,
	} {
		expectBounds(t, load(t, "a.gltf", edit(t, embeddedLeg(t), `"skin": 0`, transform)), v(5, -4, 0), v(5, 0, 1))
	}
}

func TestGLTFSkinIgnoresItsOwnNodeWhileAnimated(t *testing.T) {
	m := load(t, "a.gltf", edit(t, embeddedLeg(t), `"skin": 0`, `"skin": 0, "translation": [5, 0, 0]`))
	expectEqual(t, "hip", skinned(m, fit(t, m, m, 1), 0)[0], v(0, 0, 2))
}

func TestGLTFSparseAccessorAndTextureTransform(t *testing.T) {
	m := load(t, "a.gltf", edit(t, embeddedLeg(t),
		`"type": "VEC3"}`, `"type": "VEC3", "sparse": {"count": 1, "indices": {"bufferView": 2, "componentType": 5121}, "values": {"bufferView": 1, "byteOffset": 152}}}`,
		`{"index": 0}`, `{"index": 0, "extensions": {"KHR_texture_transform": {"offset": [1, 0], "scale": [2, 4]}}}`))
	expectEqual(t, "replaced position", m.Parts[0].Positions[1], v(0.8, 0, 2))
	expectEqual(t, "texture coordinates", m.Parts[0].TexCoords[1], [2]float32{3, 1})
}

func TestDamagedGLTFIsRefused(t *testing.T) {
	for _, c := range [][3]string{
		{`"count": 3, "type": "VEC3"`, `"count": 4, "type": "VEC3"`, "accessor 0: it reaches past the end"},
		{`"count": 3, "type": "VEC3"`, `"count": 4000000000, "type": "VEC3"`, "more than the limit"},
		{`"count": 3, "type": "VEC3"`, `"count": -1, "type": "VEC3"`, "cannot be this number"},
		{`"byteLength": 60`, `"byteLength": 6000`, "buffer 0 is cut short"},
		{`"children": [2]`, `"children": [1]`, "node 1 is in the scene twice"},
		{`"mesh": 0`, `"mesh": 7`, "mesh 7 is needed, but the file has 1"},
		{`"joints": [2, 1]`, `"joints": [2]`, "a vertex uses a joint"},
		{`"nodes": [{"name"`, `"nodes": [{name"`, "a.gltf:3: the file is damaged"},
	} {
		expectRefusal(t, "a.gltf", edit(t, embeddedLeg(t), c[0], c[1]), c[2])
	}
	expectRefusal(t, "a.gltf", legJSON, `the buffer "leg.bin" is not beside the mesh`)
	expectRefusal(t, "a.glb", legGLB(t)[:900], "cut short")
}

func TestCompressedGLTFIsUnsupportedAndNotDamaged(t *testing.T) {
	path := write(t, "a.gltf", `{"extensionsRequired": ["KHR_draco_mesh_compression"]}`)
	if _, err := new(Manager).Load(Source{Path: path}); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("got %v", err)
	}
}

func TestGLTFSparseAccessorStartsFromZerosWithoutAView(t *testing.T) {
	m := load(t, "a.gltf", edit(t, embeddedLeg(t), `{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}`,
		`{"componentType": 5126, "count": 3, "type": "VEC3",
		"sparse": {"count": 1, "indices": {"bufferView": 2, "componentType": 5121}, "values": {"bufferView": 1, "byteOffset": 152}}}`))
	expectEqual(t, "positions", m.Parts[0].Positions, []spatial.Vec3{{}, v(0.8, 0, 2), {}})
}

func TestGLTFStepsHoldUntilTheNextKey(t *testing.T) {
	m := load(t, "a.gltf", edit(t, embeddedLeg(t), `"output": 7`, `"output": 7, "interpolation": "STEP"`))
	for time, x := range map[float64]float64{0.5: 0, 0.999: 0, 1: 0.8, 1.5: 0.8, 2: 1} {
		expectEqual(t, "hip", skinned(m, fit(t, m, m, 1), time)[0], v(x, 0, 2))
	}
}

func TestGLTFTellsOfSpecularAndGlossyMaterials(t *testing.T) {
	m := load(t, "a.gltf", edit(t, embeddedLeg(t), `"doubleSided": true`, `"extensions": {"KHR_materials_pbrSpecularGlossiness": {"diffuseTexture": {"index": 0}}}`))
	expectError(t, m.Problems, "warning: KHR_materials_pbrSpecularGlossiness is not loaded")
}
