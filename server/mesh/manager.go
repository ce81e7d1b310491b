package mesh

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"

	"github.com/pergola-sim/pergola/server/problem"
)

// MemoryScheme starts the URI of a mesh that a program has registered.
const MemoryScheme = "name://"

// Manager reads each file once, and again only if it or a file that it names has changed.
// It also holds the meshes that a program registers. The zero value is ready to use, and
// goroutines may share it.
//
// Its errors name the file. One that matches [errors.ErrUnsupported] is for a kind
// of file that Pergola does not read.
type Manager struct {
	meshes     fileCache[meshFile]
	textures   fileCache[*Texture]
	heightmaps fileCache[*Heightmap]
	scripts    fileCache[*scriptFile]

	mutex      sync.Mutex
	registered map[string]*Mesh
}

// Source says where a mesh comes from. With it, another process gets the same mesh.
type Source struct {
	// Path is an absolute path, or "name://N" for a mesh that is registered as N.
	Path string
	// Submesh, if it is set, keeps only the parts of that name.
	Submesh string
	// Center moves the middle of the submesh's bounds to the origin.
	Center bool
}

// Load returns a mesh, which has no parts if its file holds only lines or a
// skeleton. The error for a name that is not registered matches [fs.ErrNotExist].
func (m *Manager) Load(source Source) (*Mesh, error) {
	whole, err := m.whole(source.Path)
	if err != nil || source.Submesh == "" {
		return whole, err
	}
	submesh, err := whole.submesh(selection{source.Submesh, source.Center})
	return submesh, locate(problem.Place{File: source.Path}, err)
}

func (m *Manager) whole(path string) (*Mesh, error) {
	name, inMemory := strings.CutPrefix(path, MemoryScheme)
	if !inMemory {
		file, err := m.meshes.getUnless(func(file meshFile) bool { return file.companions.changed() }, path, m.parse)
		return file.mesh, err
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if mesh := m.registered[name]; mesh != nil {
		return mesh, nil
	}
	return nil, unregisteredError(name)
}

type unregisteredError string

func (e unregisteredError) Error() string {
	return fmt.Sprintf("no mesh is registered as %q", string(e))
}
func (unregisteredError) Unwrap() error { return fs.ErrNotExist }

// meshFile is what has been made of a file. It has its companions even after an error, which one of them may have caused.
type meshFile struct {
	mesh       *Mesh
	companions stamps
}

func (m *Manager) parse(path string, data []byte) (meshFile, error) {
	r := &reading{path: path, manager: m}
	mesh, err := r.readMesh(data)
	return meshFile{mesh, r.companions}, err
}

func (r *reading) readMesh(data []byte) (mesh *Mesh, err error) {
	switch strings.ToLower(filepath.Ext(r.path)) {
	case ".dae":
		mesh, err = r.readCOLLADA(data)
	case ".stl", ".stla", ".stlb":
		mesh, err = r.readSTL(data)
	case ".obj":
		mesh, err = r.readOBJ(data)
	case ".gltf", ".glb":
		mesh, err = r.readGLTF(data)
	case ".bvh":
		mesh, err = r.readBVH(data)
	default:
		err = unsupportedError("Pergola reads .dae, .stl, .obj, .gltf and .glb meshes")
	}
	if err != nil {
		return nil, err
	}
	for i, part := range mesh.Parts {
		if part.hasWrongNormals() {
			mesh.Parts[i] = part.flatShaded()
			r.report(r.line(0).Notef("normals that point along or into their faces are replaced"))
		}
	}
	mesh.Problems = r.problems
	return mesh, nil
}

// Texture returns the picture in a PNG, JPEG or TGA file.
func (m *Manager) Texture(path string) (*Texture, error) { return m.textures.get(path, openTexture) }

// Heightmap returns the heights in a PNG, JPEG or TGA file.
func (m *Manager) Heightmap(path string) (*Heightmap, error) {
	return m.heightmaps.get(path, readHeightmap)
}
