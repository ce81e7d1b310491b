package scene

import (
	"math"

	"github.com/g3n/engine/core"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// ghostOpacity is how solid the ghost of an opaque visual looks.
const ghostOpacity = 0.7

// ghost previews a model or a light that is about to be placed.
type ghost struct {
	model   *sdf.Model
	light   *sdf.Light
	pose    spatial.Pose
	root    *core.Node
	visuals []*Visual
	lights  []*Light
}

// SetGhost shows a model or a light at a pose, in place of its own. With both
// nil it shows nothing.
func (s *Scene) SetGhost(model *sdf.Model, light *sdf.Light, pose spatial.Pose) {
	if model != s.ghost.model || light != s.ghost.light {
		s.rebuildGhost(model, light)
	} else if s.ghost.root == nil || pose == s.ghost.pose {
		return
	}
	s.ghost.pose = pose
	place(s.ghost.root, pose)
	s.ghost.root.UpdateMatrixWorld()
}

func (s *Scene) rebuildGhost(model *sdf.Model, light *sdf.Light) {
	s.removeVisuals(s.ghost.visuals...)
	for _, l := range s.ghost.lights {
		s.removeLight(l)
	}
	s.ghost = ghost{model: model, light: light, root: core.NewNode()}
	if model != nil {
		s.addGhostModel(s.ghost.root, model)
	}
	if light != nil {
		s.addGhostLight(s.ghost.root, *light)
	}
}

func (s *Scene) addGhostModel(frame *core.Node, model *sdf.Model) {
	for _, link := range model.Links {
		linkFrame := childAt(frame, link.Pose)
		for _, visual := range link.Visuals {
			s.addGhostVisual(childAt(linkFrame, visual.Pose), visual)
		}
		for _, light := range link.Lights {
			s.addGhostLight(childAt(linkFrame, light.Pose), *light)
		}
	}
	for _, nested := range model.Models {
		s.addGhostModel(childAt(frame, nested.Pose), nested)
	}
}

func (s *Scene) addGhostVisual(frame *core.Node, visual *sdf.Visual) {
	style := component.VisualStyle{Transparency: 1 - ghostOpacity*(1-visual.Transparency), VisibilityFlags: math.MaxUint32}
	pieces := s.addPieces(frame, looks{geometry: visual.Geometry, material: visual.Material, style: style})
	s.ghost.visuals = append(s.ghost.visuals, pieces...)
}

func (s *Scene) addGhostLight(frame *core.Node, light sdf.Light) {
	light.Visualize, light.CastShadows = true, false
	s.ghost.lights = append(s.ghost.lights, s.addLight(frame, 0, light))
}

func childAt(parent *core.Node, pose spatial.Pose) *core.Node {
	child := core.NewNode()
	place(child, pose)
	parent.Add(child)
	return child
}
