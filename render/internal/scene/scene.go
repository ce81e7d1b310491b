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
	"github.com/pergola-sim/pergola/server/mesh"
	"github.com/pergola-sim/pergola/server/problem"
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
	// Figures are the shapes of the overlays, layer by layer.
	Figures []*Figure
	// Version grows whenever a picture may have changed, and ShadowVersion
	// whenever the shadows that a given light casts may have.
	Version, ShadowVersion uint64
	// restamped is the part of Version that is owed to single visuals.
	restamped uint64

	replica  ecs.Store
	root     *core.Node
	nodes    map[ecs.Entity]*node
	ghost    ghost
	layers   []layer
	restyled map[ecs.Entity]restyling
	meshes   shape.Library
	finishes finishes
	// moved and joints are room for the work on one delta.
	moved  []*node
	joints []mesh.Transform
}

// node is the frame of an entity, with what hangs from it.
type node struct {
	*core.Node
	visuals []*Visual
	light   *Light
	// geometry is what visuals were made from.
	geometry sdf.Geometry
}

// Options are fixed when a scene is made.
type Options struct {
	// Report, which may be nil, receives textures that cannot be used.
	Report problem.Reporter
	// MatteDefault makes a primitive that has no material matte grey. Without it
	// the primitive is Gazebo's polished metal, which looks black.
	MatteDefault bool
}

// New returns an empty scene.
func New(options Options) *Scene {
	s := &Scene{finishes: newFinishes(options)}
	s.Clear()
	return s
}

// SettingVersion grows whenever a picture may have changed otherwise than by a visual's [Visual.Stamp].
func (s *Scene) SettingVersion() uint64 { return s.Version - s.restamped }

// Clear forgets the world, and keeps the ghost and the overlays.
func (s *Scene) Clear() {
	for _, n := range s.nodes {
		s.removeVisuals(n.visuals...)
		s.removeLight(n.light)
	}
	s.replica, s.root, s.nodes = ecs.Store{}, core.NewNode(), make(map[ecs.Entity]*node)
	s.Settings = sdf.Scene{Shadows: true}
	s.Version++
	s.placeFigures()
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
	for e := range component.Playback.Changed(delta) {
		s.bendVisual(e)
	}
	for e, has := range component.Light.Changed(delta) {
		s.rebuildLight(e, has)
	}
	s.placeFigures()
}

func (s *Scene) applyPoses(delta *ecs.Delta) {
	for e := range component.Pose.Changed(delta) {
		if n := s.nodes[e]; n != nil {
			place(n.Node, component.LocalPose(&s.replica, e))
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
		s.removeVisuals(n.visuals...)
		s.removeLight(n.light)
		n.Parent().GetNode().Remove(n.Node)
		delete(s.nodes, e)
	}
}

func (s *Scene) rebuildVisual(e ecs.Entity) {
	isVisual := component.Visual.Has(&s.replica, e)
	if !isVisual && s.nodes[e] == nil {
		return
	}
	n, now := s.nodeOf(e), s.looksOf(e)
	// The old visuals go last, so that meshes and textures that both use are kept.
	defer s.removeVisuals(n.visuals...)
	n.visuals, n.geometry = nil, now.geometry
	if isVisual {
		n.visuals = s.addPieces(n.Node, now)
	}
	if component.Playback.Has(&s.replica, e) {
		s.bendVisual(e)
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
	if n == nil {
		return
	}
	now := s.looksOf(e)
	for _, v := range n.visuals {
		before := v.Material
		v.Material = s.finishes.material(now, v.Shape.Part)
		s.finishes.release(before.Finish)
		if v.Material.Finish != before.Finish || v.Material.Opacity != before.Opacity {
			s.touch(v)
		} else if v.Material != before {
			s.restamp(v)
		}
	}
}

// bendVisual moves the skin of an actor with its skeleton.
func (s *Scene) bendVisual(e ecs.Entity) {
	n := s.nodes[e]
	if n == nil {
		return
	}
	s.joints = component.SkinMatrices(s.joints[:0], &s.replica, e)
	for _, v := range n.visuals {
		if v.Shape.Bend(s.joints) {
			v.settle()
		}
	}
}

func (s *Scene) looksOf(e ecs.Entity) looks {
	found := looks{entity: e, geometry: component.Geometry.Of(&s.replica, e), style: component.Visual.Of(&s.replica, e)}
	if material, has := component.Material.Get(&s.replica, e); has {
		found.material = &material
	}
	restyled := s.restylingOf(e)
	if found.wireframe = restyled.wireframe; restyled.seeThrough {
		found.style.Transparency = 1 - seeThroughOpacity*(1-found.style.Transparency)
	}
	return found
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
