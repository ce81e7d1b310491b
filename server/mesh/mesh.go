// Package mesh reads the shapes and pictures that models are made of: COLLADA, STL,
// OBJ and glTF meshes, skeletons and their animations, textures and heightmaps.
//
// A [Manager] reads each file once. What it returns is shared by every instance,
// and by the physics and the renderer, so nothing here is changed once it is made.
package mesh

import (
	"iter"
	"sync"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
)

// Mesh is a set of triangles, in metres, with the file's node transforms applied.
type Mesh struct {
	Parts []Part
	// Skeleton moves the parts that have Weights. It is nil in a rigid mesh.
	Skeleton   *Skeleton
	Animations []Animation
	// Problems tells what was ignored, in notes, and what is wrong with the materials
	// and their textures. None of it concerns the shape.
	Problems problem.List

	// captured marks a motion capture, whose joints' axes are not those of any skin.
	captured bool
	measure  sync.Once
	solid    Solid
	// submeshes are kept here so that they go with the mesh when its file changes.
	submeshes submeshes
}

// Part is the triangles of a mesh that share a name and a material.
type Part struct {
	// Name is what a <submesh> asks for. Several parts may have the same.
	Name string
	// Positions and Normals have an entry for each vertex. Vertices are not welded:
	// a corner is repeated wherever its normal or texture coordinates differ.
	Positions, Normals []spatial.Vec3
	// TexCoords is nil, or has an entry for each vertex. (0, 0) is the top left
	// corner of a texture and (1, 1) its bottom right; beyond that it repeats.
	TexCoords [][2]float32
	// Weights is nil, or has an entry for each vertex.
	Weights []Weights
	// Indices has three vertices for each triangle, anticlockwise as seen from outside.
	Indices []uint32
	// Material is nil if the file gives none.
	Material *Material
}

// Triangles visits the corners of every triangle, multiplied by scale. A scale that
// mirrors the mesh does not turn it inside out.
func (m *Mesh) Triangles(scale spatial.Vec3) iter.Seq[[3]spatial.Vec3] {
	second, third := 1, 2
	if Mirrors(scale) {
		second, third = third, second
	}
	return func(yield func([3]spatial.Vec3) bool) {
		for _, part := range m.Parts {
			corner := func(i int) spatial.Vec3 { return part.Positions[part.Indices[i]].Mul(scale) }
			for i := 0; i < len(part.Indices); i += 3 {
				if !yield([3]spatial.Vec3{corner(i), corner(i + second), corner(i + third)}) {
					return
				}
			}
		}
	}
}

// Mirrors reports whether a scale reverses the winding of triangles.
func Mirrors(scale spatial.Vec3) bool { return (scale.X < 0) != (scale.Y < 0) != (scale.Z < 0) }

// Bounds returns the lowest and the highest corner of the box around the mesh.
func (m *Mesh) Bounds() (low, high spatial.Vec3) {
	first := true
	for _, part := range m.Parts {
		for _, p := range part.Positions {
			if first {
				low, high, first = p, p, false
			}
			low = spatial.V(min(low.X, p.X), min(low.Y, p.Y), min(low.Z, p.Z))
			high = spatial.V(max(high.X, p.X), max(high.Y, p.Y), max(high.Z, p.Z))
		}
	}
	return low, high
}
