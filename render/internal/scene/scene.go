// Package scene keeps a g3n scene graph in step with the simulator's entities.
//
// Only the entities that lead to a visual or a light have a node. The graph is in
// SDF's axes, with Z up.
package scene

import (
	"github.com/g3n/engine/core"

	"github.com/pergola-sim/pergola/render/internal/shape"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/sdf"
)

// Scene is what there is to draw. Its methods that change it free OpenGL
// objects, so they belong to the thread that draws it.
type Scene struct {
	// Settings are those of the world's <scene>.
	Settings sdf.Scene
	// Visuals are in no particular order. Lights are in the order of their entities.
	Visuals []*Visual
	Lights  []*Light
	// Version grows whenever a picture may have changed, and ShadowVersion
	// whenever the shadows that a given light casts may have.
	Version, ShadowVersion uint64

	replica   ecs.Store
	root      *core.Node
	nodes     map[ecs.Entity]*node
	ghost     ghost
	meshes    shape.Library
	materials materials
	moved     []*node
}

// node is the frame of an entity, with what hangs from it.
type node struct {
	*core.Node
	visual *Visual
	light  *Light
	// geometry is what visual was made from.
	geometry sdf.Geometry
}

// New returns an empty scene.
func New() *Scene {
	s := &Scene{materials: make(materials)}
	s.Clear()
	return s
}

// Clear forgets the world, and keeps the ghost.
func (s *Scene) Clear() {
	for _, n := range s.nodes {
		s.removeVisual(n.visual)
		s.removeLight(n.light)
	}
	s.replica, s.root, s.nodes = ecs.Store{}, core.NewNode(), make(map[ecs.Entity]*node)
	s.Settings = sdf.Scene{Shadows: true}
	s.Version++
}

// Apply follows a delta, at a cost that grows with the delta and not with the world.
func (s *Scene) Apply(delta *ecs.Delta) {
	if delta.Whole {
		s.Clear()
	}
	s.replica.Apply(delta)
	for _, e := range delta.Removed {
		s.remove(e)
	}
	for e, has := range component.Scene.Changed(delta) {
		if has {
			s.Settings = component.Scene.Of(&s.replica, e)
			s.Version++
		}
	}
	s.applyPoses(delta)
	for e := range component.Visual.Changed(delta) {
		s.rebuildVisual(e)
	}
	for e := range component.Geometry.Changed(delta) {
		s.reshapeVisual(e)
	}
	for e := range component.Material.Changed(delta) {
		s.repaintVisual(e)
	}
	for e, has := range component.Light.Changed(delta) {
		s.rebuildLight(e, has)
	}
}

func (s *Scene) applyPoses(delta *ecs.Delta) {
	for e := range component.Pose.Changed(delta) {
		if n := s.nodes[e]; n != nil {
			Place(n.Node, component.LocalPose(&s.replica, e))
			s.moved = append(s.moved, n)
		}
	}
	for _, n := range s.moved {
		n.UpdateMatrixWorld()
	}
	clear(s.moved)
	s.moved = s.moved[:0]
}

// nodeOf returns an entity's node, and makes it and those above it if need be.
func (s *Scene) nodeOf(e ecs.Entity) *node {
	if s.nodes[e] == nil {
		parent := s.root
		if above := s.replica.Parent(e); above != ecs.None {
			parent = s.nodeOf(above).Node
		}
		s.nodes[e] = &node{Node: childAt(parent, component.LocalPose(&s.replica, e))}
		s.nodes[e].UpdateMatrixWorld()
	}
	return s.nodes[e]
}

func (s *Scene) remove(e ecs.Entity) {
	if n := s.nodes[e]; n != nil {
		s.removeVisual(n.visual)
		s.removeLight(n.light)
		n.Parent().GetNode().Remove(n.Node)
		delete(s.nodes, e)
	}
}

func (s *Scene) rebuildVisual(e ecs.Entity) {
	style, isVisual := component.Visual.Get(&s.replica, e)
	if !isVisual && s.nodes[e] == nil {
		return
	}
	n := s.nodeOf(e)
	// The old visual goes last, so that a mesh that both use is kept.
	defer s.removeVisual(n.visual)
	n.visual, n.geometry = nil, component.Geometry.Of(&s.replica, e)
	if !isVisual {
		return
	}
	if fitted, ok := s.meshes.Primitive(n.geometry); ok {
		n.visual = s.addVisual(n.Node, &Visual{
			Entity:      e,
			Shape:       fitted,
			Material:    s.materialOf(e),
			CastShadows: style.CastShadows,
			Flags:       style.VisibilityFlags,
		})
	}
}

func (s *Scene) reshapeVisual(e ecs.Entity) {
	if n := s.nodes[e]; n != nil && n.geometry != component.Geometry.Of(&s.replica, e) {
		s.rebuildVisual(e)
	}
}

// repaintVisual leaves the shadows as they are if only colours changed, as when a lamp blinks.
func (s *Scene) repaintVisual(e ecs.Entity) {
	n := s.nodes[e]
	if n == nil || n.visual == nil {
		return
	}
	before := n.visual.Material
	n.visual.Material = s.materialOf(e)
	if after := n.visual.Material; after.Material != before.Material || after.Opacity != before.Opacity {
		s.touch(n.visual)
	} else if after != before {
		s.Version++
	}
}

func (s *Scene) materialOf(e ecs.Entity) Material {
	source, has := component.Material.Get(&s.replica, e)
	if !has {
		source = defaultMaterial
	}
	return s.materials.convert(source, component.Visual.Of(&s.replica, e).Transparency)
}

func (s *Scene) rebuildLight(e ecs.Entity, isLight bool) {
	if !isLight && s.nodes[e] == nil {
		return
	}
	n := s.nodeOf(e)
	defer s.removeLight(n.light)
	n.light = nil
	if isLight {
		n.light = s.addLight(n.Node, e, component.Light.Of(&s.replica, e))
	}
}
