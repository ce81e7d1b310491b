package scene

import (
	"math"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/math32"

	"github.com/pergola-sim/pergola/render/internal/shape"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/mesh"
	"github.com/pergola-sim/pergola/server/spatial"
)

// Visual is a node of the scene graph that draws a mesh.
type Visual struct {
	core.Node
	// Entity is zero for a part of the ghost.
	Entity ecs.Entity
	// Piece counts the visuals of one entity, whose mesh may have several parts.
	Piece       int
	Shape       shape.Fitted
	Material    Material
	CastShadows bool
	// Flags must share a bit with a camera's mask for the camera to see the visual.
	Flags uint32
	// Overlay marks what is not part of the world: a light's marker, the ghost or a figure.
	Overlay bool
	// Bounds is in the world frame.
	Bounds Bounds
	// Stamp is renewed whenever the visual moves or looks otherwise. No two in a scene are the same.
	Stamp uint64

	scene *Scene
	// slot is the visual's index in Scene.Visuals.
	slot int
}

// Bounds is an oriented box.
type Bounds struct {
	Centre spatial.Vec3
	// HalfAxes reach from the centre to three of the faces.
	HalfAxes [3]spatial.Vec3
	// Radius is that of a sphere round the box. It is NaN if the pose is not finite.
	Radius float64
}

// Reach returns how far the box extends from its centre along a unit direction.
func (b *Bounds) Reach(direction spatial.Vec3) float64 {
	return math.Abs(b.HalfAxes[0].Dot(direction)) + math.Abs(b.HalfAxes[1].Dot(direction)) + math.Abs(b.HalfAxes[2].Dot(direction))
}

// Distance returns how far a point is from the box, or zero if it is inside.
func (b *Bounds) Distance(point spatial.Vec3) float64 {
	outside := point.Sub(b.Centre)
	for _, axis := range b.HalfAxes {
		if squared := axis.Dot(axis); squared > 0 {
			outside = outside.AddScaled(axis, -min(max(outside.Dot(axis)/squared, -1), 1))
		}
	}
	return outside.Length()
}

// Mirrored reports whether the visual's scale reverses the winding of its triangles.
func (v *Visual) Mirrored() bool { return mesh.Mirrors(v.Shape.Scale) }

// Drawable reports whether the visual has a place and is not wholly transparent.
func (v *Visual) Drawable() bool { return v.Material.Opacity > 0 && !math.IsNaN(v.Bounds.Radius) }

// UpdateMatrixWorld is g3n's call for a node that has moved, or whose parent has.
func (v *Visual) UpdateMatrixWorld() {
	v.Node.UpdateMatrixWorld()
	world, half := v.MatrixWorld(), v.Shape.Mesh.HalfSize
	x, y, z := column(&world, 0).Scale(half.X), column(&world, 1).Scale(half.Y), column(&world, 2).Scale(half.Z)
	bounds := Bounds{Centre: column(&world, 3), HalfAxes: [3]spatial.Vec3{x, y, z}, Radius: x.Add(y).Add(z).Length()}
	if !bounds.Centre.Add(x).Add(y).Add(z).IsFinite() {
		bounds.Radius = math.NaN()
	}
	if bounds != v.Bounds {
		v.Bounds = bounds
		v.scene.touch(v)
	}
}

// addVisual hangs a visual from a node. The scene takes over the use of its mesh and material.
func (s *Scene) addVisual(parent *core.Node, v *Visual) *Visual {
	v.slot = len(s.Visuals)
	s.Visuals = append(s.Visuals, v)
	s.hang(parent, v)
	return v
}

func (s *Scene) hang(parent *core.Node, v *Visual) {
	v.Init(v)
	v.SetScaleVec(vector(v.Shape.Scale))
	v.SetQuaternionQuat(quaternion(v.Shape.Rotation))
	v.scene = s
	parent.Add(v)
	v.settle()
}

// settle puts the visual where its mesh now lies.
func (v *Visual) settle() {
	v.SetPositionVec(vector(v.Shape.Mesh.Centre.Mul(v.Shape.Scale)))
	v.UpdateMatrixWorld()
	v.scene.touch(v)
}

// addPieces hangs the visuals that draw a geometry from a node.
func (s *Scene) addPieces(parent *core.Node, looks looks) (visuals []*Visual) {
	for i, piece := range s.meshes.Pieces(looks.geometry) {
		visuals = append(visuals, s.addVisual(parent, &Visual{
			Entity:      looks.entity,
			Piece:       i,
			Shape:       piece,
			Material:    s.finishes.material(looks, piece.Part),
			CastShadows: looks.style.CastShadows,
			Flags:       looks.style.VisibilityFlags,
			Overlay:     looks.entity == ecs.None,
		}))
	}
	return visuals
}

func (s *Scene) removeVisuals(visuals ...*Visual) {
	for _, v := range visuals {
		s.removeVisual(v)
	}
}

func (s *Scene) removeVisual(v *Visual) {
	last := len(s.Visuals) - 1
	s.Visuals[v.slot] = s.Visuals[last]
	s.Visuals[v.slot].slot = v.slot
	s.Visuals[last] = nil
	s.Visuals = s.Visuals[:last]
	v.Parent().GetNode().Remove(v)
	s.meshes.Release(v.Shape.Mesh)
	s.finishes.release(v.Material.Finish)
	s.touch(v)
}

func (s *Scene) restamp(v *Visual) {
	s.Version++
	s.restamped++
	v.Stamp = s.Version
}

func (s *Scene) touch(v *Visual) {
	s.restamp(v)
	if !v.Overlay {
		s.ShadowVersion++
	}
}

func column(m *math32.Matrix4, i int) spatial.Vec3 {
	return spatial.V(float64(m[4*i]), float64(m[4*i+1]), float64(m[4*i+2]))
}

func vector(v spatial.Vec3) *math32.Vector3 {
	return &math32.Vector3{X: float32(v.X), Y: float32(v.Y), Z: float32(v.Z)}
}

func quaternion(q spatial.Quat) *math32.Quaternion {
	return &math32.Quaternion{X: float32(q.X), Y: float32(q.Y), Z: float32(q.Z), W: float32(q.W)}
}

// place gives a node its pose in its parent's frame.
func place(node *core.Node, pose spatial.Pose) {
	node.SetPositionVec(vector(pose.Position))
	node.SetQuaternionQuat(quaternion(pose.Rotation))
}
