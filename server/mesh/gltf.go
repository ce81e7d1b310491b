package mesh

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/charset"
	"github.com/pergola-sim/pergola/server/spatial"
)

// gltf is the state of reading a glTF or GLB file. As in Gazebo, the format's Y up
// is not turned to Z.
type gltf struct {
	*reading
	file  gltfFile
	scene scene
	// binary is the buffer inside a GLB file.
	binary []byte
	// numbersRead bounds the work, since any count of accessors may share the same bytes.
	numbersRead int

	// The rest holds what has been made of an entry of the file's lists, or of a URI.
	buffers   map[string][]byte
	tables    map[int]table
	shapes    map[int][]Part
	materials map[int]*Material
	images    map[int]*Texture
	placed    map[int]int
}

// gltfExtensions are those that a file may require.
var gltfExtensions = []string{"KHR_mesh_quantization", "KHR_texture_transform", "KHR_materials_", "KHR_lights_punctual"}

func (r *reading) readGLTF(data []byte) (*Mesh, error) {
	g := &gltf{
		reading: r, buffers: map[string][]byte{}, tables: map[int]table{}, shapes: map[int][]Part{},
		materials: map[int]*Material{}, images: map[int]*Texture{}, placed: map[int]int{},
	}
	if err := g.decode(data); err != nil {
		return nil, err
	}
	for _, required := range g.file.ExtensionsRequired {
		if !slices.ContainsFunc(gltfExtensions, func(known string) bool { return strings.HasPrefix(required, known) }) {
			return nil, unsupportedError(fmt.Sprintf("the file needs the extension %q; export it without that", required))
		}
	}
	scene, err := entry(g.file.Scenes, g.file.Scene, "scene")
	if err != nil {
		return nil, err
	}
	for _, stage := range []func() error{func() error { return g.placeNodes(scene.Nodes, absent) }, g.placeMeshes, g.readAnimations} {
		if err := stage(); err != nil {
			return nil, err
		}
	}
	return g.scene.flatten(1)
}

func (g *gltf) decode(data []byte) (err error) {
	if bytes.HasPrefix(data, []byte("glTF")) {
		if data, g.binary, err = splitGLB(data); err != nil {
			return err
		}
	}
	text, _ := charset.Decode(data)
	// An empty object of two bytes would become a structure of some hundred.
	if strings.Count(text, "{") > 10*maxNodes {
		return fmt.Errorf("the file has more than the limit of %d objects", 10*maxNodes)
	}
	err = json.Unmarshal([]byte(strings.TrimRight(text, "\x00")), &g.file)
	if syntax := new(*json.SyntaxError); errors.As(err, syntax) {
		line := 1 + strings.Count(text[:min(int((*syntax).Offset), len(text))], "\n")
		return locate(g.line(line), fmt.Errorf("the file is damaged or is not glTF: %w", err))
	}
	if version := g.file.Asset.Version; version != "" && !strings.HasPrefix(version, "2") {
		return unsupportedError(fmt.Sprintf("the file is glTF %.10s, and Pergola reads version 2", version))
	}
	if wrong := new(*json.UnmarshalTypeError); errors.As(err, wrong) {
		return fmt.Errorf("%q cannot be this %.40s", (*wrong).Field, (*wrong).Value)
	}
	return err
}

// splitGLB returns the first two chunks of a GLB file.
func splitGLB(data []byte) (text, buffer []byte, err error) {
	const headerSize, chunkHeaderSize = 12, 8
	var chunks [2][]byte
	data = data[min(headerSize, len(data)):]
	for i := 0; i < len(chunks) && (i == 0 || len(data) > 0); i++ {
		if len(data) < chunkHeaderSize || int64(binary.LittleEndian.Uint32(data)) > int64(len(data)-chunkHeaderSize) {
			return nil, nil, errors.New("the file is cut short")
		}
		end := chunkHeaderSize + int(binary.LittleEndian.Uint32(data))
		chunks[i], data = data[chunkHeaderSize:end], data[end:]
	}
	return chunks[0], chunks[1], nil
}

// entry returns an entry of one of the file's lists.
func entry[T any](list []T, index int, what string) (*T, error) {
	if index < 0 || index >= len(list) {
		return nil, fmt.Errorf("%s %d is needed, but the file has %d", what, index, len(list))
	}
	return &list[index], nil
}

func (g *gltf) placeNodes(indices []int, parent int) error {
	for _, index := range indices {
		n, err := entry(g.file.Nodes, index, "node")
		if err != nil {
			return err
		}
		if _, repeated := g.placed[index]; repeated {
			return fmt.Errorf("node %d is in the scene twice", index)
		}
		if g.placed[index], err = g.scene.addNode(n.Name, parent, n.transform()); err != nil {
			return err
		}
		if err := g.placeNodes(n.Children, g.placed[index]); err != nil {
			return err
		}
	}
	return nil
}

func (n *gltfNode) transform() Transform {
	if n.Matrix != nil {
		return fromColumns(n.Matrix[:])
	}
	position, turn, scale := valueOr(n.Translation, [3]float64{}), valueOr(n.Rotation, [4]float64{}), valueOr(n.Scale, [3]float64{1, 1, 1})
	return Key{Position: vector(position[:]), Rotation: quaternion(turn[:]), Scale: vector(scale[:])}.transform()
}

func quaternion(xyzw []float64) spatial.Quat {
	return spatial.Quat{W: xyzw[3], X: xyzw[0], Y: xyzw[1], Z: xyzw[2]}.Normalized()
}

func (g *gltf) placeMeshes() error {
	for index, n := range g.file.Nodes {
		if node, inScene := g.placed[index]; inScene && n.Mesh != nil {
			if err := g.placeMesh(n, node); err != nil {
				return fmt.Errorf("mesh %d: %w", *n.Mesh, err)
			}
		}
	}
	return nil
}

func (g *gltf) placeMesh(n gltfNode, node int) error {
	source, err := entry(g.file.Meshes, *n.Mesh, "mesh")
	if err != nil {
		return err
	}
	shape, known := g.shapes[*n.Mesh]
	if !known {
		if shape, err = g.readShape(source); err != nil {
			return err
		}
		g.shapes[*n.Mesh] = shape
	}
	placed := instance{parts: slices.Clone(shape), placement: g.scene.nodes[node].world}
	if n.Skin != nil {
		if placed.skin, err = g.readSkin(*n.Skin, shape); err != nil {
			return err
		}
	}
	return g.scene.addInstance(cmp.Or(n.Name, source.Name), placed)
}
